"""`metafeatures automl`."""

import io
from pathlib import Path

import pandas as pd
import pytest

from metafeatures.cli import main

QUICK = ["--learners", "linear", "--max-trials", "2", "--folds", "2", "--jobs", "1"]


@pytest.fixture
def run(tmp_path, orchard, capsys):
    X, y = orchard
    soil = X["soil"].map({"clay": "1", "loam": "02", "sand": "sand"})
    table = X.assign(soil=soil, grade=y.replace("prime", "=prime"))
    table[:200].to_csv(tmp_path / "old.csv", index=False)
    new = table[200:].query("soil != 'sand'").assign(tag="007")
    new[new.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    new.drop(columns="age").to_csv(tmp_path / "short.csv", index=False)
    new.assign(age="old").to_csv(tmp_path / "words.csv", index=False)

    def call(line):
        words = [str(tmp_path / word) if Path(word).suffix else word for word in line.split()]
        return main(["automl", *words, *QUICK]), *capsys.readouterr()

    return call


def test_it_predicts_a_file_whose_columns_look_different(run, tmp_path):
    status, out, err = run(
        "old.csv new.csv --target grade --text soil --keep tag --archive log.csv"
    )
    table, new = (
        pd.read_csv(io.StringIO(out), dtype={"tag": str}),
        pd.read_csv(tmp_path / "new.csv"),
    )
    assert status == 0
    assert list(table) == ["tag", "grade", "p_=prime", "p_cider", "p_table"]
    assert set(table["tag"]) == {"007"}
    assert (table["grade"] == new["grade"].replace("=prime", "'=prime")).mean() > 0.6
    assert "ensemble" in err
    assert list(pd.read_csv(tmp_path / "log.csv")["learner"]) == ["constant", "linear", "linear"]


def test_a_quantity_is_regressed_into_a_file(run, tmp_path):
    assert run("old.csv new.csv --target girth_cm --text soil -o out.csv")[:2] == (0, "")
    found, truth = (pd.read_csv(tmp_path / name)["girth_cm"] for name in ("out.csv", "new.csv"))
    assert found.corr(truth) > 0.7


def test_without_a_second_table_the_leaderboard_is_the_output(run):
    status, out, err = run("old.csv --target-last --text soil --metric neg_log_loss")
    assert status == 0
    assert out.split()[:3] == ["trial", "learner", "neg_log_loss"]
    assert "Trials: 2 ok." in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("old.csv", "Name the column to predict"),
        ("old.csv --target grad", "Did you mean 'grade'"),
        ("old.csv --target grade -o out.csv", "nothing to predict"),
        ("old.csv new.csv --target grade -o new.csv", "would destroy it"),
        ("old.csv new.csv --target grade -o out.xlsx", "must end in .csv or .parquet"),
        ("old.csv new.csv --target grade -o no/out.csv", "Cannot write"),
        ("old.csv short.csv --target grade", "Unknown column 'age'"),
        ("old.csv words.csv --target grade", "not fit a column of numbers"),
    ],
)
def test_bad_input_is_refused_before_the_search(run, line, message):
    status, out, err = run(f"{line} --text soil")
    assert (status, out) == (2, "")
    assert message in err
