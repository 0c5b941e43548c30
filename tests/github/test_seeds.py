"""A contributor can neither know the seed of a trial, nor walk away from one that is drawn."""

import json

import pytest

from metafeatures.validation.github.draws import Draw

from .stand_in import zipped
from .world import measure_path


def test_a_seed_follows_from_nothing_in_the_pull_request_and_a_text_gets_one(world, hub, columns):
    number, run = world.contribute("noise", columns.noise[0])
    first, second = world.draw(run), world.draw(run)
    seed = Draw.parse(second).seed
    assert Draw.parse(first).seed != seed
    world.judge(run, second)
    world.judge(run, first)
    _, pushed_again = world.contribute("noise", columns.zeros, number=number)
    assert Draw.parse(world.draw(pushed_again)).seed == seed
    assert world.lines() == [("noise", "rejected", number)]
    assert world.ledger().entries[-1].seed == seed


@pytest.mark.parametrize("move", ["push", "close", "draft"])
def test_a_drawn_trial_is_charged_whatever_its_author_does_next(world, hub, columns, move):
    number, run = world.contribute("noise", columns.noise[0])
    draw = world.draw(run)
    if move == "push":
        world.rewrite(number, {measure_path("noise"): "# With a luckier seed, perhaps.\n"})
    hub.pulls[number] |= {"close": {"state": "closed"}, "draft": {"draft": True}}.get(move, {})
    world.judge(run, draw)
    assert world.lines() == [("noise", "rejected", number)]
    assert hub.statuses[Draw.parse(draw).commit]["state"] == "failure"
    assert hub.state(number) == (None if move == "push" else "failure")


def test_an_acceptance_that_comes_after_a_push_leaves_no_green(world, hub, columns):
    number, run = world.contribute("zeros", columns.zeros)
    draw = world.draw(run)
    world.rewrite(number, {measure_path("zeros"): "# Something else.\n"})
    world.judge(run, draw)
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn"]
    assert {status["state"] for status in hub.statuses.values()} == {"failure"}


def test_no_seed_is_drawn_for_a_draft(world, hub, columns):
    number, run = world.contribute("zeros", columns.zeros)
    hub.pulls[number]["draft"] = True
    assert world.draw(run) == ""


def test_only_the_drawn_views_are_recorded(world, hub, columns):
    number, run = world.contribute("zeros", columns.zeros, seed=7)
    world.judge(run, draw="")
    assert hub.state(number) == "pending"

    draw = world.draw(run)
    own, seed = Draw.parse(draw).run, Draw.parse(draw).seed
    checked = json.loads(world.examination("zeros", "# zeros\n", columns.zeros))
    for fields in {}, {"seed": 7}, {"seed": seed, "is_forecast": True}:
        hub.archives[own] = zipped({"after.json": json.dumps(checked | fields)})
        world.judge(run, draw)
        assert "not of the views that were asked for" in hub.comment(number)
    del hub.archives[own]
    world.judge(run, draw)
    assert "The trial did not finish" in hub.comment(number)
    assert hub.state(number) == "error"
    assert world.lines() == []

    _, other = world.contribute("other", columns.zeros)
    assert world.run("judge", other, "--trial", draw) == world.run("judge", run, "--trial=7") == 2
