import json
from pathlib import Path

import pytest

from metafeatures.catalogue import curated_measures, curated_summaries, measure_entries
from metafeatures.cli import main
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.ledger import Ledger


@pytest.fixture
def check(ledger_path, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(path, command="check"):
        capsys.readouterr()
        status = main([command, str(path), "--format", "json", "--ledger", str(ledger_path)])
        report = json.loads(capsys.readouterr().out)
        assert status == (report["verdict"] != "accepted")
        return report | {"failed": [c["name"] for c in report["checks"] if not c["passed"]]}

    return run


def test_the_shipped_ledger_is_on_the_shipped_reference_and_sets_the_curated_tier():
    ledger = Ledger()
    assert ledger.opening.reference == load_reference().version
    assert set(ledger.names("measure")) <= set(curated_measures())
    assert set(ledger.summaries) <= set(curated_summaries())
    out = {entry.name for entry in ledger.entries if entry.subject == "measure"}
    assert not (out - set(ledger.names("measure"))) & set(curated_measures())
    assert not (set(ledger.opening.shelved) - set(ledger.summaries)) & set(curated_summaries())


def test_founding_streams_the_catalogue_and_keeps_what_helps(ledger_path, capsys):
    founded, option = ledger_path.read_bytes(), ["--ledger", str(ledger_path)]
    assert Ledger(ledger_path).names("measure") == ["nr_inst", "freq_class"]
    assert {entry.name for entry in Ledger(ledger_path).entries} == set(measure_entries())
    assert main(["found", *option]) == 2
    assert main(["found", "--force", *option]) == main(["prune", "--apply", *option]) == 0
    assert ledger_path.read_bytes() == founded
    assert main(["ledger", *option]) == 0
    assert "2 accepted" in capsys.readouterr().out


@pytest.mark.parametrize("options", [[], ["--summary"]])
def test_a_new_module_conforms_as_written(options, check, ledger_path):
    before = ledger_path.read_bytes()
    assert main(["new", "fresh", *options]) == 0
    assert check("fresh.py")["failed"] in ([], ["added_value"])
    assert ledger_path.read_bytes() == before
    assert main(["new", "fresh", *options]) == 2


@pytest.mark.parametrize("name", ["Bad-Name", "../up", "class", "curated", "general", "nr_inst"])
def test_new_refuses_a_bad_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new", name]) == 2
    assert not list(tmp_path.iterdir())


def test_a_catalogue_module_is_no_copy_of_itself_but_its_duplicate_is(check):
    path = measure_entries()["nr_inst"].path
    assert check(path)["verdict"] == "accepted"
    Path("nr_inst.py").write_bytes(path.read_bytes())
    assert check("nr_inst.py")["failed"] == ["not_a_copy"]


def test_a_rescaled_summary_is_a_copy(check):
    main(["new", "doubled", "--summary"])
    text = Path("doubled.py").read_text().replace("0.25", "8.0")
    Path("doubled.py").write_text(text.replace("(values > values.mean())", "(2 * values)"))
    assert check("doubled.py")["failed"] == ["not_a_copy"]


def test_a_crash_on_a_reference_table_names_it(check, write_measure):
    report = check(write_measure("fussy", "return 1 / ('x0' not in data.frame)"))
    assert report["failed"] == ["no_crash"]
    assert 'On "task0"' in next(c["message"] for c in report["checks"] if not c["passed"])


def test_a_ledger_of_another_reference_is_refused(ledger_path, write_measure, capsys):
    assert main(["check", str(write_measure("one", "return 1"))]) == 2
    assert "metafeatures found" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["found --force", "prune --apply", "record x.py", "audit"])
def test_outside_a_clone_nothing_falls_on_the_installed_ledger(
    command, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    assert "Run this in a clone" in capsys.readouterr().err
