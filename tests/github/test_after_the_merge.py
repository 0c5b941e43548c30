"""Fixes, the audit and pruning: what passes between the default branch and the ledger."""

import numpy as np
import pytest

from metafeatures.validation.finding import find_project
from metafeatures.validation.github.api import connect
from metafeatures.validation.github.change import Module
from metafeatures.validation.github.clone import Clone
from metafeatures.validation.github.fixes import movements, with_version_check
from metafeatures.validation.github.proposals import propose_pruning
from metafeatures.validation.trials.examination import Examination
from metafeatures.validation.trials.ledger import Ledger

from .stand_in import git, zipped
from .world import measure_path

ROWS = '''\
from metafeatures import Dataset, measure


@measure(version={version})
def nr_inst(data: Dataset) -> float:
    """{definition}

    >>> nr_inst(Dataset([[1], [2]]))
    2.0
    """
    return float({value})
'''


def rows(value="data.n_rows", version=1, definition="Rows."):
    return ROWS.format(value=value, version=version, definition=definition)


def test_a_fix_is_reported_at_once_and_recorded_when_merged(world, hub, columns):
    number = world.open({measure_path("nr_inst"): rows("min(data.n_rows, 190)", version=2)})
    assert world.examined(number) == 0
    moved = columns.rows[columns.rows > 190]
    assert f"`nr_inst` | {moved.size} of 130 | {moved.max() - 190:g} |" in hub.comment(number)
    assert hub.state(number) == "success"
    assert "It keeps its evidence" in hub.comment(number)
    assert world.lines() == []

    before, wealth = git(hub.bare, "rev-parse", "main"), world.ledger().account.wealth
    hub.merge(number)
    assert world.run("audit", "--since", before) == 0  # Even before the judge has heard of it.
    world.judge()
    world.judge()
    ledger = world.ledger()
    assert world.lines() == [("nr_inst", "revised", number)]
    assert ledger.values(ledger.entries[-1])["classification"]["nr_inst"].max() == 190
    assert ledger.account.wealth == wealth


def fix_run(world, name, text, column):
    old_text = (world.trusted / measure_path(name)).read_text()
    number = world.open({measure_path(name): text})
    files = {"before.json": old_text, "after.json": text}
    archive = zipped({file: world.examination(name, each, column) for file, each in files.items()})
    world.judge(world.hub.add_run(number, archive))
    return number


def test_a_fix_that_puts_noise_in_place_of_a_measure_is_refused(world, hub, columns):
    number = fix_run(world, "nr_inst", rows("data.rng().random()", version=2), columns.noise[0])
    assert hub.state(number) == "failure"
    row = next(line for line in hub.comment(number).splitlines() if "| classification |" in line)
    old_p, new_p, old_r2, new_r2 = map(float, row.split("|")[2:-1])
    assert old_p < 1e-4 < new_p
    assert old_r2 > new_r2 + 0.1
    hub.merge(number)
    world.judge()
    assert world.lines() == []


def test_fixes_that_are_unversioned_abandoned_or_outside_the_accepted_set(world, hub, columns):
    unversioned = fix_run(world, "nr_inst", rows("1 + data.n_rows"), columns.rows)
    assert hub.state(unversioned) == "failure"
    assert "Declare `version=2`" in hub.comment(unversioned)

    abandoned = fix_run(world, "nr_inst", rows(version=2), columns.rows)
    assert "No value moved" in hub.comment(abandoned)
    hub.pulls[abandoned]["state"] = "closed"
    outside = fix_run(world, "nr_attr", rows(version=2), columns.zeros)
    hub.merge(outside)
    world.judge()
    assert world.lines() == [("nr_attr", "corrected", outside)]
    assert "measure nr_attr" not in world.ledger().accepted
    assert "fixes" not in git(hub.bare, "ls-tree", "-r", "ledger")


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        (rows(), rows(definition="Better words.") + "# A comment.\n", True),
        (rows(), rows("0", version=2), True),
        (rows(), rows("0"), False),
        (rows(version=3), rows("0", version=2), False),
        (rows(), rows("dict(version=2)"), False),
        ("x = Feature('a')", "x = Feature('b', version=2)", True),
        ("def broken(", rows(), False),
    ],
)
def test_changed_code_needs_a_higher_version(old, new, passes):
    module = Module("measure", "nr_inst.py", new.encode(), old.encode())
    assert with_version_check(Examination("measure", "nr_inst", "", ""), module).conforms == passes


def test_what_counts_as_a_moved_value():
    old = {"t": {"a": np.array([1, 2, np.nan, np.nan, 0]), "gone": np.ones(5)}}
    new = {"t": {"a": np.array([1 + 1e-9, 2.5, np.nan, 7, 1e-17])}}
    changed, gone = movements(old, new)
    assert changed == ("t", "a", 2, 5, 0.5)
    assert gone[1:4] == ("gone", 5, 5)


def test_the_audit_finds_what_went_round_the_gate(world, hub, columns, capsys):
    world.judged("noise", columns.noise[0])
    hub.merge(1)
    before = git(hub.bare, "rev-parse", "main")
    world.land({measure_path("nr_inst"): rows("min(data.n_rows, 190)", version=2)})
    assert world.run("audit", "--since", before) == 1
    printed = capsys.readouterr().out
    assert "noise.py:1: accepted: It is merged without an acceptance" in printed
    assert f"nr_inst.py:1: reproduces: {(columns.rows > 190).sum()} of its values" in printed
    assert "2 finding(s), with 2 accepted" in printed

    assert world.run("record", measure_path("nr_inst"), "--revision") == 2
    assert world.run("record", measure_path("nr_inst"), "--revision", "--push") == 0
    assert world.ledger().entries[-1].outcome == "revised"


def test_the_audit_allows_a_founding_measure_new_words_but_not_a_lost_trial(
    world, hub, columns, capsys
):
    world.judged("noise", columns.noise[0])
    before = git(hub.bare, "rev-parse", "main")
    world.judge(hub.add_own_run("audit"))
    world.land({measure_path("nr_inst"): rows(), measure_path("nr_attr"): "# Rejected anyway.\n"})
    assert world.run("audit", "--since", before) == 0

    world.land({"validation/ledger.jsonl": world.ledger().path.read_text()})
    vandal = world.ledger().path
    vandal.write_text("".join(vandal.read_text().splitlines(keepends=True)[:-1]))
    git(vandal.parent, "commit", "--all", "--message=Forget a trial")
    git(vandal.parent, "push")
    assert world.run("audit", "--since", "HEAD") == 1
    printed = capsys.readouterr().out
    assert "changes or removes a line" in printed
    assert "lacks the trial of the measure noise" in printed


@pytest.fixture
def superseded(world, hub, columns):
    """A merged measure, and the open pull request of a cheaper one that sees all that it sees."""
    blurred = columns.zeros + 0.15 * columns.noise[2]
    hub.merge(world.judged("blurred", blurred, seconds=1))
    return world.judged("zeros", columns.zeros)


def test_pruning_is_proposed_with_evidence_and_follows_its_merge(
    world, hub, columns, superseded, capsys
):
    assert world.run("prune", "--propose") == 0
    assert "Nothing is redundant" in capsys.readouterr().out
    hub.merge(superseded)
    for _ in range(2):
        assert world.run("prune", "--propose") == 0
    (proposal,) = [pull for pull in hub.pulls.values() if pull["state"] == "open"]
    row = next(line for line in proposal["body"].splitlines() if "`measure blurred`" in line)
    assert float(row.split("|")[2]) > 0.1
    assert "`measure zeros`" in row
    assert "measure blurred" in world.ledger().accepted

    late = world.judged("noise", columns.noise[0])
    hub.merge(proposal["number"])
    world.judge()
    world.judge()
    *_, trial, prune = world.ledger().entries
    assert (trial.pull_request, prune.name, prune.outcome) == (late, "blurred", "pruned")
    assert "measure blurred" not in Ledger(world.trusted / "validation/ledger.jsonl").accepted
    world.judge(hub.add_own_run("audit"))
    assert world.run("audit", "--since", "HEAD") == 0


def test_a_declined_pruning_is_not_proposed_again_but_can_be_applied(world, hub, superseded):
    hub.merge(superseded)
    world.run("prune", "--propose")
    hub.pulls[3]["state"] = "closed"
    world.run("prune", "--propose")
    assert len(hub.pulls) == 3
    assert world.run("prune", "--apply") == 0
    committed = Ledger(world.trusted / "validation/ledger.jsonl")
    assert [entry.outcome for entry in committed.entries[-3:]] == ["accepted", "accepted", "pruned"]


def test_an_outdated_pruning_is_closed_and_can_come_back(world, hub, columns, superseded):
    hub.merge(superseded)
    world.run("prune", "--propose")
    lookalike = world.open({"README.md": ""})
    hub.pulls[lookalike]["head"]["ref"] = "prune-01234567"
    world.land({measure_path("zeros"): None})
    world.run("prune", "--propose")
    assert (hub.pulls[3]["state"], hub.pulls[lookalike]["state"]) == ("closed", "open")
    assert hub.pulls[3]["title"] == "Outdated: Prune 1 redundant module(s)"
    world.land({measure_path("zeros"): "# zeros\n"})
    world.run("prune", "--propose")
    newest = hub.pulls[max(hub.pulls)]
    assert (newest["title"], newest["state"]) == ("Prune 1 redundant module(s)", "open")


def test_a_harmful_newcomer_is_proposed_for_pruning(world, hub, columns):
    hub.merge(world.judged("zeros", columns.zeros))
    world.judge()
    project, clone = find_project(world.trusted), Clone(world.trusted)
    with connect(clone) as github:
        propose_pruning(project, clone, github, {"measure zeros": 0.001}, "The grounds.")
    assert world.run("prune", "--propose") == 0
    assert (hub.pulls[2]["title"], hub.pulls[2]["state"]) == ("Prune 1 harmful module(s)", "open")
    assert hub.pulls[2]["body"].startswith("The grounds.")
    hub.merge(2)
    world.judge()
    pruned = world.ledger().entries[-1]
    assert (pruned.key, pruned.outcome) == ("measure zeros", "pruned")
    assert "audit split" in pruned.note


@pytest.mark.parametrize(
    ("text", "outcome"), [("# zeros\n", "revised"), ("# Mended.\n", "accepted")]
)
def test_a_reverted_measure_is_withdrawn_and_can_be_sent_again(world, hub, columns, text, outcome):
    hub.merge(world.judged("zeros", columns.zeros))
    revert = world.open({measure_path("zeros"): None})
    world.judge(hub.add_run(revert))
    assert hub.state(revert) == "success"
    hub.merge(revert)
    again = world.judged("zeros", columns.zeros, text)
    world.judge()
    assert [line[1] for line in world.lines()] == ["accepted", "withdrawn", outcome]
    assert hub.state(again) == "success"


def test_a_merge_that_the_judge_has_yet_to_fetch_is_no_revert(world, hub, columns):
    number, before = world.judged("zeros", columns.zeros), git(hub.bare, "rev-parse", "main")
    hub.merge(number)
    git(hub.bare, "update-ref", "refs/heads/main", before)
    world.judge()
    assert "measure zeros" in world.ledger().accepted


def test_a_deleted_founding_measure_is_withdrawn_once(world):
    world.land({measure_path("nr_inst"): None})
    world.judge()
    world.judge()
    assert [e.key for e in world.ledger().entries if e.note == "reverted"] == ["measure nr_inst"]
