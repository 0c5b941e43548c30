import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from metafeatures.catalogue import load_measure
from metafeatures.metadataset import MetaDataset

REQUEST = ("extract", "t.csv", "--measures", "nr_inst,sd,nr_class,freq_class,reg_c2")


@pytest.fixture(autouse=True)
def _table_and_reference(cli, monkeypatch):
    Path("t.csv").write_text("x,kind\n1.5,a\n2.5,a\n3.5,b\n")
    meta = MetaDataset.from_scores("classification", pd.DataFrame({"tree": 0.5}, list("abcd")))
    values = pd.DataFrame(
        {"nr_inst": [2, 3, 4, 5], "sd.mean": [0.1, 0.2, 0.3, 9]}, meta.tasks.index
    )
    replace(meta, values=values).save("reference/classification")
    monkeypatch.setenv("METAFEATURES_REFERENCE", "reference")


def lines(result):
    assert result.status == 0
    return {line.split()[0]: " ".join(line.split()[1:]) for line in result.out.splitlines() if line}


def test_each_value_has_its_percentile_and_its_meaning(cli):
    shown = lines(cli(*REQUEST, "--target", "kind"))
    meaning = load_measure("nr_inst").headline.split(".")[0]
    assert shown["nr_inst"] == f"3 38 {meaning}"  # One of four is lower, and one ties.
    assert shown["sd.mean"].startswith("1 75 ")
    assert shown["Not"] == "for classification: reg_c2."
    assert "4 classification tables" in shown["Percentiles"]


def test_what_needs_a_target_is_one_line(cli):
    shown = lines(cli(*REQUEST))
    assert shown["Need"] == "a target (--target COLUMN): nr_class, freq_class, reg_c2."
    assert not {"nr_class", "freq_class.mean", "reg_c2"} & set(shown)


def test_a_value_under_other_settings_has_no_percentile(cli):
    value, following = lines(cli(*REQUEST, "--param", "sd.ddof=0", "--target-last"))[
        "sd.mean"
    ].split()[:2]
    assert value == "0.816497"
    assert not following.isdecimal()


def test_the_values_do_not_need_a_reference(cli):
    shown = lines(cli(*REQUEST, "--target", "x", "--task", "regression"))
    assert shown["nr_inst"].startswith("3 ")
    assert shown["There"].startswith("are no percentiles.")


def test_the_table_fits_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "70")
    assert max(map(len, cli(*REQUEST, "--target", "kind").out.splitlines())) <= 70
