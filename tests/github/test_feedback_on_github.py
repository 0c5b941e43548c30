import re

import pytest
from markdown_it import MarkdownIt

from metafeatures.validation.github.api import MARKER, api_url
from metafeatures.validation.github.clone import Clone
from metafeatures.validation.github.fixes import Movement
from metafeatures.validation.github.notices import annotate, movement_table
from metafeatures.validation.trials.examination import Check

from .stand_in import BOT, Refusal, git, primary_rate_limit, secondary_rate_limit
from .world import measure_path

HOSTILE = "EVIL` ``` | @EVIL\r\n\n# EVIL\n::error::EVIL\n##[error]EVIL <b>EVIL</b> [EVIL](EVIL) 5%"


def outside_code(markdown):
    """The rendered page without its code, by an independent parser."""
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    assert "EVIL" in html
    return re.sub("<code>.*?</code>", "", html, flags=re.DOTALL)


def test_a_contributors_text_is_inert(world, hub, columns, tmp_path, monkeypatch, capsys):
    summary = tmp_path / "summary.md"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    flood = [Check(f"check{i}", False, HOSTILE * 30, 3) for i in range(200)]
    numbers = [
        world.judged("loud", columns.zeros, checks=flood),
        world.judged("odd", columns.zeros, values={HOSTILE: {}}),
        world.open({measure_path("named"): "", HOSTILE.replace("/", ""): ""}),
    ]
    world.judge(hub.add_run(numbers[-1]))
    assert [hub.state(number) for number in numbers] == ["failure", "error", "failure"]
    table = movement_table([Movement("classification", HOSTILE, 1, 2, 0.5)])
    for markdown in (*map(hub.comment, numbers), summary.read_text(), table):
        assert "EVIL" not in outside_code(markdown)
    assert "EVIL" not in capsys.readouterr().out
    assert world.lines() == []


def test_an_annotation_is_one_escaped_command(monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    annotate("a,b:c.py", [Check("fine", True, ""), Check("output", False, "5%\n::stop::x", 7)])
    expected = "::error file=a%2Cb%3Ac.py,line=7,title=output::5%25%0A: :stop::x\n"
    assert capsys.readouterr().out == expected


def test_the_one_comment_is_found_past_the_first_page(world, hub, columns):
    number, run = world.contribute("zeros", columns.zeros)
    hub.pulls |= {
        n: {**hub.pulls[number], "number": n, "head": {"label": "", "repo": None}}
        for n in range(2, 130)
    }
    decoys = [hub.add_comment(number, "stranger", f"{MARKER} Accepted") for _ in range(130)]
    first, _ = (hub.add_comment(number, BOT, f"{MARKER} Old") for _ in range(2))
    world.judge(run)
    assert hub.comment(number) == first["body"]
    assert "Accepted: measure `zeros`" in first["body"]
    assert {decoy["body"] for decoy in decoys} == {f"{MARKER} Accepted"}


def test_rate_limits_and_server_errors_are_waited_out(world, hub, columns):
    pytest.importorskip("github.GithubRetry", reason="Ballet pins a PyGithub that does not retry")
    number, run = world.contribute("zeros", columns.zeros)
    draw = world.draw(run)
    hub.refusals |= {
        "GET /pulls": primary_rate_limit(),
        "GET /artifacts": Refusal(502, "Server Error"),
        "GET /zip": Refusal(502, "Server Error"),
        "POST /comments": secondary_rate_limit(),
    }
    world.judge(run, draw)
    assert not hub.refusals
    assert "Accepted" in hub.comment(number)
    assert world.lines() == [("zeros", "accepted", number)]


def test_a_refused_request_is_one_message_and_loses_no_trial(world, hub, columns, capsys):
    number, run = world.contribute("noise", columns.noise[0])
    draw = world.draw(run)
    for request, status in ("GET /zip", 410), ("POST /comments", 422):
        hub.refusals[request] = Refusal(status, "No")
        assert world.run("judge", run, "--trial", draw) == 2
        assert str(status) in capsys.readouterr().err
    assert world.run("judge", 1) == 2
    assert "404" in capsys.readouterr().err
    world.judge(run)
    assert world.lines() == [("noise", "rejected", number)]


@pytest.mark.parametrize(("token", "complaint"), [("", "needs a token"), ("x", "Bad credentials")])
def test_the_judge_needs_a_good_token(world, monkeypatch, capsys, token, complaint):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    assert world.run("judge") == 2
    assert complaint in capsys.readouterr().err


def test_no_api_is_guessed_for_another_host(world, monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL")
    git(world.trusted, "remote", "set-url", "origin", "https://example.org/acme/catalogue.git")
    assert api_url(Clone(world.trusted)) is None
