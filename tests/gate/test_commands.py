import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from metafeatures.catalogue import measure_entries
from metafeatures.cli import main
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.founding import found_ledger
from metafeatures.validation.trials.ledger import Ledger
from metafeatures.validation.trials.standing import standings


@pytest.fixture
def check(ledger_path, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(path, command="check", *options):
        capsys.readouterr()
        status = main([command, str(path), *options, "--format=json", f"--ledger={ledger_path}"])
        report = json.loads(capsys.readouterr().out)
        assert status == (report["verdict"] != "accepted")
        return report | {"failed": [c["name"] for c in report["checks"] if not c["passed"]]}

    return run


def test_the_shipped_ledger_is_on_the_shipped_reference():
    assert Ledger().opening.reference == load_reference().version


def test_founding_streams_the_catalogue_and_keeps_what_helps(ledger_path, capsys):
    founded, option = ledger_path.read_bytes(), ["--ledger", str(ledger_path)]
    assert Ledger(ledger_path).names("measure") == ["nr_inst", "freq_class"]
    assert {entry.name for entry in Ledger(ledger_path).entries} == set(measure_entries())
    assert main(["found", *option]) == 2
    assert main(["found", "--force", *option]) == main(["prune", "--apply", *option]) == 0
    assert ledger_path.read_bytes() == founded
    assert main(["ledger", *option]) == 0
    assert "2 accepted" in capsys.readouterr().out


def test_founding_leaves_out_newcomers_and_excludes_the_slow(ledger_path, check):
    found = ["found", "--force", "--ledger", str(ledger_path)]
    assert main([*found, "--without", "nr_inst,clustering", "--max-cost", "0.15"]) == 0
    ledger = Ledger(ledger_path)
    assert not {"nr_inst", "sil"} & {entry.name for entry in ledger.entries}
    assert "the limit is 0.15 ms" in standings(ledger, "measure")["freq_class"].reason
    path = measure_entries()["freq_class"].path
    assert "It is excluded" in check(path, "record")["checks"][-1]["message"]
    assert check(path, "record", "--retrial")["verdict"] == "accepted"
    assert main([*found, "--too-slow", "nr_inst"]) == 0
    assert Ledger(ledger_path).names("measure") == ["freq_class"]
    assert main([*found, "--without", "nr_ints"]) == 2


def test_a_founding_measure_that_reads_units_is_never_curated(reference, ledger_path, check):
    """The stored values of `range` are made the most useful of all, so only invariance bars it."""
    meta = reference.tracks["classification"]
    values = meta.values.assign(range=meta.scores["b"] - meta.scores["d"])
    folder = shutil.copytree(reference.folder, ledger_path.with_name("reference"))
    replace(meta, values=values).save(folder / "classification")
    ledger = found_ledger(ledger_path, load_reference(folder))
    assert standings(ledger, "measure")["range"][:2] == (
        "excluded",
        "Its value moves with the columns' units.",
    )
    report = check(measure_entries()["range"].path, "record", "--retrial")
    assert (report["verdict"], report["failed"]) == ("rejected", ["added_value"])
    assert Ledger(ledger_path).entries == ledger.entries


def test_a_forecast_then_a_trial_that_replays(check, write_measure, ledger_path, capsys):
    path = write_measure("floored", "return (data.numeric == data.numeric.min(axis=0)).mean()")
    forecast = check(path)
    assert (forecast["verdict"], forecast["forecast"], forecast["seed"]) == ("accepted", True, None)
    assert "forecast" in forecast["checks"][-1]["message"]
    assert forecast["helps"]["classification"]["favours"][0] == "b"
    trial, line = check(path, "record"), Ledger(ledger_path).entries[-1]
    assert (trial["verdict"], trial["forecast"]) == ("accepted", False)
    assert trial["tracks"] == forecast["tracks"]
    assert (line.p_value, line.seed) == (trial["p_value"], trial["seed"])
    assert line.seed is not None
    assert line.p_value != forecast["p_value"]
    assert main(["ledger", "--replay", str(path), "--ledger", str(ledger_path)]) == 0
    lines = ledger_path.read_text().replace(str(line.p_value), str(line.p_value / 2))
    ledger_path.write_text(lines)
    assert main(["ledger", "--replay", str(path), "--ledger", str(ledger_path)]) == 1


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
    report = check(write_measure("fussy", "return 1 / (data.n_columns != 3 or data.n_rows < 61)"))
    assert report["failed"] == ["no_crash"]
    assert 'On "task' in next(c["message"] for c in report["checks"] if not c["passed"])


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
