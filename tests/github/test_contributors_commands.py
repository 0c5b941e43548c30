import json
import sys

import pytest

from metafeatures.validation.catalogue_project import CatalogueProject
from metafeatures.validation.trials.examination import Check, Examination
from metafeatures.validation.trials.ledger import Ledger

from .stand_in import git, zipped
from .world import measure_path, write_files

ZEROS = measure_path("zeros")


@pytest.fixture
def quick(world, columns, monkeypatch):
    """Spare the child processes: a file gets the values that its first line names."""

    def examine(self, path, ledger, **limits):
        text = path.read_text()
        column = columns.zeros if text.startswith("# zeros") else columns.noise[0]
        return Examination.from_json(world.examination(path.stem, text, column))

    monkeypatch.setattr(CatalogueProject, "examine", examine)
    monkeypatch.setenv("GITHUB_TOKEN", "stranger-token")

    def run(command, path, text, *options):
        write_files(world.work, {path: text})
        return world.run(command, path, *options, folder=world.work)

    return run


def test_submit_sends_the_one_file_and_updates_its_pull_request(world, hub, quick):
    write_files(world.work, {"notes.txt": "Private.", measure_path("nr_attr"): "# Half done.\n"})
    git(world.work, "add", "notes.txt")
    assert quick("submit", ZEROS, "# zeros\n", "--variants", 3) == 0
    state = git(world.work, "status", "--short", "--branch")
    assert quick("submit", ZEROS, "# zeros, tidied\n") == 0
    assert git(world.work, "status", "--short", "--branch") == state
    assert state.startswith("## main")

    (pull,) = hub.pulls.values()
    assert (pull["title"], pull["head"]["label"]) == ("Add zeros", "stranger:add-zeros")
    assert pull["body"].endswith("before this one: 3")
    hub.synchronise(1)
    assert git(hub.bare, "diff", "--name-only", "main", "refs/pull/1/head") == ZEROS
    assert git(hub.bare, "show", f"refs/pull/1/head:{ZEROS}") == "# zeros, tidied"

    (world.work / ZEROS).unlink()
    git(world.work, "switch", "add-zeros")
    assert quick("submit", ZEROS, "# zeros, from the branch\n") == 0
    assert ZEROS not in git(world.work, "status", "--short")


def test_submit_prints_the_link_without_a_token(world, hub, quick, monkeypatch, capsys):
    monkeypatch.delenv("GITHUB_TOKEN")
    assert quick("submit", ZEROS, "# zeros\n") == 0
    link = "/acme/catalogue/compare/main...stranger:add-zeros?expand=1\n"
    assert capsys.readouterr().out.endswith(link)
    git(world.work, "remote", "remove", "upstream")
    assert quick("submit", ZEROS, "# zeros\n") == 0
    assert capsys.readouterr().out.endswith("/stranger/catalogue/pull/new/add-zeros\n")
    assert not hub.requests


def test_submit_prints_the_link_if_its_token_cannot_open_one(
    world, hub, quick, monkeypatch, capsys
):
    monkeypatch.setenv("GITHUB_TOKEN", "fine-grained-token")
    assert quick("submit", ZEROS, "# zeros\n") == 0
    printed = capsys.readouterr()
    assert printed.out.endswith("/acme/catalogue/compare/main...stranger:add-zeros?expand=1\n")
    assert "Resource not accessible" in printed.err
    assert "add-zeros" in git(world.work, "ls-remote", "--heads", "origin")


def test_submit_lints_a_file_from_elsewhere_as_the_workflow_will(world, monkeypatch):
    def examine(self, path, ledger, **options):
        places.append((path.parts[-3:], (path.parents[2] / "pyproject.toml").is_file()))
        return Examination("summary", path.stem, "0" * 64, "", [Check("lint", False, "Untidy.")])

    places = []
    monkeypatch.setattr(CatalogueProject, "examine", examine)
    write_files(world.work, {"pyproject.toml": "", "../middle.py": "@summary\ndef middle(): ..."})
    assert world.run("submit", "../middle.py", folder=world.work) == 1
    assert places == [(("src", "summaries", "middle.py"), True)]


def test_submit_finds_a_forks_parent(world, hub, quick):
    git(world.work, "remote", "remove", "upstream")
    assert quick("submit", ZEROS, "# zeros\n") == 0
    assert "POST /repos/acme/catalogue/pulls" in hub.requests


def test_submit_pushes_only_what_would_pass(world, hub, quick, capsys):
    old = measure_path("nr_attr")
    assert quick("submit", old, (world.work / old).read_text()) == 2
    assert quick("submit", measure_path("noise"), "# noise\n") == 1
    assert quick("submit", old, "x = measure()\n") == 1
    assert "Declare `version=2`" in capsys.readouterr().out
    assert "stranger" not in str(hub.requests)
    assert git(world.work, "ls-remote", "--heads", "origin").count("refs/") == 1
    assert quick("submit", measure_path("nr_inst"), "x = measure(version=2)\n") == 1
    assert "keeps_evidence" in capsys.readouterr().out
    assert quick("submit", old, "x = measure(version=2)\n") == 0
    assert hub.pulls[1]["title"] == "Fix nr_attr"


def test_check_uses_the_newest_ledger_at_hand_and_says_which(
    world, columns, quick, monkeypatch, capsys
):
    def report():
        capsys.readouterr()
        quick("check", ZEROS, "# zeros\n", "--format=json")
        found = json.loads(capsys.readouterr().out)
        return found["verdict"], found["ledger"]

    monkeypatch.setenv("GITHUB_TOKEN", "bot-token")
    world.judged("earlier", 2 * columns.zeros)
    committed = report()
    assert committed[0] == "accepted"
    assert committed[1].startswith(str(world.work / "validation/ledger.jsonl"))

    git(world.work, "fetch", "upstream")
    git(world.work, "remote", "set-url", "upstream", "nowhere")
    verdict, ledger = report()
    assert verdict == "rejected"
    tip = git(world.work, "rev-parse", "--short", "upstream/ledger")
    assert ledger.startswith(f"the ledger branch at {tip} of 20")
    assert world.run("ledger", "--export", "build/live.jsonl", folder=world.work) == 0
    exported = Ledger(world.work / "build/live.jsonl")
    assert exported.values(exported.accepted["measure earlier"])

    monkeypatch.setitem(sys.modules, "git", None)
    assert report() == committed


def test_a_failed_check_is_annotated_on_its_line_and_costs_nothing(world, hub, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    number = world.open({ZEROS: "import numpy\nimport socket\n"})
    assert world.run("examine", "--base=upstream/main", folder=world.work) == 1
    assert f"::error file={ZEROS},line=2,title=imports::It uses socket" in capsys.readouterr().out
    after = (world.work / "build/examination/after.json").read_bytes()
    world.judge(hub.add_run(number, zipped({"after.json": after}), conclusion="failure"))
    assert "`imports` **failed** at line 2" in hub.comment(number)
    assert world.lines() == []


def test_examine_runs_nothing_for_other_changes(world):
    for files, status in ({"README.md": ""}, 0), ({"README.md": "", ZEROS: ""}, 1):
        world.push("change", files)
        assert world.run("examine", "--base=upstream/main", folder=world.work) == status
    assert world.run("examine", "--base=nothing", folder=world.work) == 2
    assert not (world.work / "build").exists()


def test_a_release_needs_the_installed_checkout(world, capsys):
    assert world.run("freeze") == world.run("release", "v0.1.0") == 2
    assert "installed with `pip -e`" in capsys.readouterr().err
