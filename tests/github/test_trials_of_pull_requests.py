"""What the judge records. `world.lines` and `world.ledger` each run `ledger --verify` first."""

import json
import shutil
from contextlib import ExitStack

import numpy as np
import pytest

from metafeatures.validation.reference import write_reference
from metafeatures.validation.trials.founding import found_ledger
from metafeatures.validation.trials.ledger import Ledger

from .stand_in import Refusal, git, zipped
from .world import measure_path


def after_rejections(founded, n):
    """The wealth by the rule itself: each rejection loses W / (10 + j), up to the cap's stake."""
    ledger = Ledger(founded)
    charged = [entry.verdict for entry in ledger.entries if entry.alpha is not None]
    wealth, since = ledger.account.wealth, charged[::-1].index("accepted")
    for j in range(since, since + n):
        wealth -= min(wealth / (10 + j), 0.01 / 0.99)
    return pytest.approx(wealth)


def test_a_rejection_is_charged_once_through_reruns_and_rebases(world, hub, columns, founded):
    number, run = world.contribute("noise", columns.noise[0])
    world.judge(run)
    first = set(hub.comments)
    world.judge(run)
    world.land({"README.md": "Newer."})
    world.judged("noise", columns.noise[0], number=number)
    assert world.lines() == [("noise", "rejected", number)]
    assert world.ledger().account.wealth == after_rejections(founded, 1)
    assert hub.state(number) == "failure"
    assert "Rejected" in hub.comment(number)

    world.judged("noise", columns.noise[1], "# Another try.\n", number=number)
    assert world.ledger().account.wealth == after_rejections(founded, 2)
    assert set(hub.comments) == first


def test_the_same_text_cannot_win_with_other_numbers(world, hub, columns):
    number = world.judged("noise", columns.noise[0])
    world.judged("noise", columns.zeros, number=number)
    assert world.lines() == [("noise", "rejected", number)]
    assert hub.state(number) == "failure"


def test_an_acceptance_survives_a_rebase_and_its_merge(world, hub, columns, founded):
    number = world.judged("zeros", columns.zeros)
    head = hub.pulls[number]["head"]["sha"]
    world.land({"README.md": "Newer."})
    world.judged("zeros", columns.zeros, number=number)
    assert hub.state(number) == "success"
    hub.merge(number)
    world.judge()
    ledger = world.ledger()
    entry = ledger.accepted["measure zeros"]
    assert world.lines() == [("zeros", "accepted", number)]
    assert (entry.author, entry.commit) == ("stranger", head)
    assert entry.wealth == pytest.approx(Ledger(founded).account.wealth + 0.05)
    np.testing.assert_array_equal(ledger.values(entry)["classification"]["zeros"], columns.zeros)


def race(world, *runs):
    """Hold every judge just before its push, so that all have judged on the same ledger."""
    with ExitStack() as stack:
        judges = [stack.enter_context(world.paused_judge(run, "pre-push")) for run in runs]
        for judge in judges:
            judge.resume()
        assert [judge.wait() for judge in judges] == [0] * len(runs)


def test_two_racing_judges_both_record(world, hub, columns, founded):
    (one, run), (two, other) = (world.contribute(f"noise{i}", columns.noise[i]) for i in (0, 1))
    race(world, run, other)
    assert sorted(world.lines()) == [("noise0", "rejected", one), ("noise1", "rejected", two)]
    assert world.ledger().account.wealth == after_rejections(founded, 2)
    assert hub.state(one) == hub.state(two) == "failure"


def test_of_two_racing_twins_the_second_is_refused(world, hub, columns):
    world.judge()
    runs = [world.contribute(name, columns.zeros * k)[1] for name, k in [("a", 1), ("b", -3)]]
    race(world, *runs)
    (winner, accepted, one), (_, rejected, two) = world.lines()
    assert (accepted, rejected) == ("accepted", "rejected")
    assert (hub.state(one), hub.state(two)) == ("success", "failure")
    assert f"`measure {winner}` (1.00)" in hub.comment(two)


def test_a_copy_of_an_open_pull_request_is_refused_until_that_is_closed(world, hub, columns):
    original = world.judged("zeros", columns.zeros)
    copy, run = world.contribute("zeros", columns.zeros)
    world.judge(run)
    assert hub.state(copy) == "failure"
    assert f"accepted in #{original}" in hub.comment(copy)
    hub.pulls[original]["state"] = "closed"
    world.judge(run)
    assert (hub.state(original), hub.state(copy)) == ("failure", "success")
    assert [line[1:] for line in world.lines()] == [
        ("accepted", original),
        ("withdrawn", original),
        ("revised", copy),
    ]


def test_a_closed_acceptance_is_withdrawn_and_comes_back_free(world, hub, columns):
    number, run = world.contribute("zeros", columns.zeros)
    world.judge(run)
    wealth = world.ledger().account.wealth
    hub.pulls[number]["state"] = "closed"
    closing = hub.add_run(number, conclusion="skipped")
    world.judge(closing)
    assert "measure zeros" not in world.ledger().accepted
    assert hub.state(number) == "failure"
    assert "Withdrawn" in hub.comment(number)

    hub.pulls[number]["state"] = "open"
    world.judge(run)
    world.judge(closing)
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn", "revised"]
    assert world.ledger().account.wealth == wealth
    assert hub.state(number) == "success"


def test_a_withdrawn_acceptance_does_not_come_back_past_its_successor(world, hub, columns):
    number, run = world.contribute("zeros", columns.zeros)
    world.judge(run)
    hub.pulls[number]["state"] = "closed"
    successor = world.judged("twin", 2 * columns.zeros)
    hub.pulls[number]["state"] = "open"
    world.judge(run)
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn", "accepted"]
    assert (hub.state(number), hub.state(successor)) == ("failure", "success")


def test_a_deleted_or_locked_pull_request_does_not_stop_the_judge(world, hub, columns):
    deleted = world.judged("zeros", columns.zeros)
    locked, run = world.contribute("twin", 2 * columns.zeros)
    del hub.pulls[deleted]
    world.judge(run)
    hub.pulls[locked]["state"] = "closed"
    hub.refusals["GET /comments"] = Refusal(403, "Unable to comment because issue is locked.")
    world.judge()
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn"] * 2


def test_a_rewritten_acceptance_is_withdrawn_and_its_late_run_ignored(world, hub, columns):
    number, old_run = world.contribute("zeros", columns.zeros)
    world.judge(old_run)
    old_head = hub.pulls[number]["head"]["sha"]
    world.judged("zeros", columns.noise[0], "# Something else.\n", number=number)
    world.judge(old_run)
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn", "rejected"]
    assert hub.statuses[old_head]["state"] == hub.state(number) == "failure"


@pytest.mark.parametrize(("hook", "recorded"), [("pre-push", 0), ("post-receive", 1)])
def test_a_judge_killed_before_or_after_its_push(world, hub, columns, founded, hook, recorded):
    world.judge()
    number, run = world.contribute("noise", columns.noise[0])
    with world.paused_judge(run, hook):
        pass
    assert len(world.lines()) == recorded
    assert not hub.comments
    assert not hub.statuses
    world.judge(run)
    assert world.lines() == [("noise", "rejected", number)]
    assert world.ledger().account.wealth == after_rejections(founded, 1)
    assert "Rejected" in hub.comment(number)


def test_no_verdict_is_posted_if_the_push_is_refused(world, hub, columns, capsys):
    hook = hub.bare / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho Protected >&2\nexit 1\n")
    hook.chmod(0o755)
    _, run = world.contribute("zeros", columns.zeros)
    assert world.run("judge", run, "--trial", world.draw(run)) == 2
    assert "Protected" in capsys.readouterr().err
    assert not hub.statuses


@pytest.mark.parametrize(
    "path", ["validation/trials/judge.py", "validation/ledger.jsonl", ".github/workflows/check.yml"]
)
def test_editing_the_gate_gets_no_verdict(world, hub, columns, path):
    number = world.open({measure_path("zeros"): "# zeros\n", path: "# Accept everything.\n"})
    examination = world.examination("zeros", "# zeros\n", columns.zeros)
    world.judge(hub.add_run(number, zipped({"after.json": examination})))
    assert world.lines() == []
    assert hub.state(number) == "failure"
    assert f"`{path}`" in hub.comment(number)


def test_a_run_cannot_speak_for_a_later_commit_or_another_workflow(world, hub, columns):
    files = {measure_path("zeros"): "# zeros\n"}
    archive = zipped({"after.json": world.examination("zeros", "# zeros\n", columns.zeros)})
    number = world.open({**files, "validation/trials/judge.py": "# Forge the values.\n"})
    forged = hub.add_run(number, archive)
    world.rewrite(number, files)
    world.judge(forged)
    for fields in (
        {"path": ".github/workflows/other.yml"},
        {"event": "push"},
        {"head_repository": {"id": 7}},
    ):
        world.judge(hub.add_run(number, archive, **fields))
    assert world.lines() == []
    assert not hub.statuses


def test_unusable_artifacts_cost_nothing(world, hub, columns):
    number, good_run = world.contribute("zeros", columns.zeros)

    def edited(**fields):
        plain = json.loads(world.examination("zeros", "# zeros\n", columns.zeros))
        return zipped({"after.json": json.dumps(plain | fields)})

    for archive, complaint in [
        (None, "left no examination"),
        (b"not a zip", "not a zip archive"),
        (hub.archives[good_run][:60] + bytes(40) + hub.archives[good_run][100:], "not a zip"),
        (zipped({"../other.json": "{}"}), "holds after.json"),
        (zipped({"after.json": "{"}), "malformed"),
        (zipped({"after.json": "[" * 100_000}), "malformed"),
        (bytes(20_000_001), "artifact is larger than the limit"),
        (zipped({"after.json": bytes(20_000_001)}), "examination is larger than the limit"),
        (edited(verdict="accepted"), "malformed"),
        (edited(digest="0" * 64), "another text"),
        (edited(name="nr_inst"), "another text"),
        (edited(subject="summary"), "in the folder of a measure"),
        (edited(reference="older"), "another reference"),
        (edited(values={"classification": {"zeros": ["1"] * 130}}), "lists of numbers"),
        (edited(values={"classification": {"zeros": [1, 2]}}), "130 values"),
        (edited(values={"invented": {"zeros": [1, 2]}}), "unknown track"),
    ]:
        world.judge(hub.add_run(number, archive))
        assert complaint in hub.comment(number)
        assert hub.state(number) == "error"
    assert world.lines() == []
    world.judge(good_run)
    assert world.lines() == [("zeros", "accepted", number)]


@pytest.mark.parametrize("conclusion", ["cancelled", "timed_out"])
def test_a_check_that_ran_out_of_time_is_told_so(world, hub, conclusion):
    number = world.open({measure_path("slow"): "# slow\n"})
    world.judge(hub.add_run(number, conclusion=conclusion))
    assert hub.state(number) == "error"
    assert "ran out of time" in hub.comment(number)
    assert world.lines() == []


def test_an_acceptance_that_is_aimed_at_another_branch_is_withdrawn(world, hub, columns):
    number = world.judged("zeros", columns.zeros)
    hub.pulls[number]["base"] = {"ref": "develop"}
    world.judge()
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn"]


def test_drafts_and_other_changes_have_no_trial_and_no_comment(world, hub, columns):
    draft, run = world.contribute("zeros", columns.zeros)
    hub.pulls[draft]["draft"] = True
    world.judge(run)
    other = world.open({"docs/gate.md": "Improved.\n"})
    world.judge(hub.add_run(other))
    assert (hub.state(draft), hub.state(other)) == ("pending", "success")
    assert world.lines() == []
    assert not hub.comments


def test_a_new_reference_starts_a_new_ledger_and_keeps_the_old(
    world, hub, columns, reference, tmp_path, monkeypatch
):
    number = world.judged("zeros", columns.zeros)
    meta = reference.tracks["classification"]
    fewer = meta.subset(meta.tasks.index != meta.tasks.index[-1])
    tables = list(reference.tables("classification"))
    newer = write_reference(
        tmp_path / "newer", {"classification": fewer}, {"classification": tables}
    )
    shutil.rmtree(world.trusted / "validation/ledger-values")
    found_ledger(world.trusted / "validation/ledger.jsonl", newer)
    git(world.trusted, "commit", "--all", "--message=Found the ledger again")
    git(world.trusted, "push")
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(newer.folder))
    world.judge()
    assert hub.state(number) == "pending"
    assert world.lines() == [("zeros", "accepted", number)]
    world.reference = newer
    assert world.lines() == []
    world.judged("zeros", columns.zeros, number=number)
    assert world.lines() == [("zeros", "accepted", number)]
