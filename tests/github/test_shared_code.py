"""Changes that are not one module, and that could move the accepted modules' values."""

import pytest

from metafeatures.validation.catalogue_project import CatalogueProject
from metafeatures.validation.trials.examination import Examination, source_digest
from metafeatures.validation.trials.ledger import Ledger

from .stand_in import git
from .test_after_the_merge import rows
from .world import measure_path

SHARED, ROWS = "src/metafeatures/shared/rows.py", measure_path("nr_inst")


@pytest.fixture(autouse=True)
def examined(world, columns, founded, monkeypatch):
    """Spare the child processes: `nr_inst` gives what the checkout's shared file names.

    It lists the modules that were run.
    """
    stored, names = Ledger(founded), []
    meanings = {"capped": columns.rows.clip(max=190), "noise": columns.noise[0]}

    def examine(self, path, ledger, *, seed=None, forecast=False):
        names.append(path.stem)
        digest = source_digest(path.read_bytes())
        if path.parent.name == "summaries":
            return Examination("summary", path.stem, digest, world.reference.version)
        values = stored.values(stored.accepted[f"measure {path.stem}"])
        for file in self.root / SHARED, self.root / "src/summaries/mean.py":
            word = file.read_text().split()[-1] if file.exists() else None
            if path.stem == "nr_inst" and word in meanings:
                values = {"classification": {"nr_inst": meanings[word]}}
        return Examination("measure", path.stem, digest, world.reference.version, (), values)

    monkeypatch.setattr(CatalogueProject, "examine", examine)
    return names


def test_a_change_that_moves_nothing_is_left_to_review(world, hub, examined):
    number = world.open({"docs/gate.md": "", "benchmarks/speed.py": ""})
    assert (world.examined(number), hub.state(number), examined) == (0, "success", [])
    number = world.open({SHARED: "# tidier"})
    assert (world.examined(number), hub.state(number)) == (0, "success")
    assert sorted(examined) == ["freq_class", "nr_inst"]
    assert not hub.comments


def test_a_change_that_moves_accepted_values_fails_before_its_merge(world, hub, columns):
    number = world.open({SHARED: "# capped"})
    assert (world.examined(number), hub.state(number)) == (1, "failure")
    assert f"nr_inst.py: {(columns.rows > 190).sum()} of its values differ" in hub.comment(number)
    world.judge(hub.add_run(number))
    assert hub.state(number) == "error"


def test_so_does_a_fix_to_a_summary_that_reduces_them(world, hub):
    world.land({"src/summaries/mean.py": "x = summary()"})
    number = world.open({"src/summaries/mean.py": "x = summary(version=2)  # capped"})
    assert (world.examined(number), hub.state(number)) == (1, "failure")
    assert "nr_inst.py" in hub.comment(number)


def test_with_a_higher_version_it_is_a_fix_that_must_keep_its_evidence(world, hub):
    ruinous = world.open({SHARED: "# noise", ROWS: rows(version=2)})
    world.examined(ruinous)
    assert hub.state(ruinous) == "failure"
    assert "It loses its evidence" in hub.comment(ruinous)

    honest = world.open({SHARED: "# capped", ROWS: rows(version=2)})
    assert (world.examined(honest), hub.state(honest)) == (0, "success")
    hub.merge(honest)
    assert world.audit() == 0
    assert world.lines() == [("nr_inst", "revised", honest)]


def test_the_audit_stays_red_until_it_is_mended(world, hub, examined):
    def merge(files):
        before = git(hub.bare, "rev-parse", "main")
        world.land(files)
        examined.clear()
        return world.audit("--since", before), len(examined)

    assert merge({"README.md": "First."}) == (0, 2)
    assert merge({"README.md": "Second."}) == (0, 0)
    world.land({SHARED: "# capped"})  # Its audit is cancelled, or is still running.
    assert merge({"README.md": "Third."}) == (1, 2)
    assert merge({"README.md": "Fourth."}) == (1, 2)
    assert merge({SHARED: "# mended"}) == (0, 2)
    assert merge({"README.md": "Fifth."}) == (0, 0)


def test_a_pull_requests_own_audit_vouches_for_nothing(world, hub):
    world.land({SHARED: "# capped"})
    world.judge(hub.add_own_run("audit", event="pull_request"))
    assert world.run("audit", "--since", "HEAD") == 1
