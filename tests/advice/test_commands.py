import io
import json
from pathlib import Path

import pandas as pd
import pytest

import metafeatures as mf
from metafeatures.cli import main
from metafeatures.running import Outcome

OWN_LEARNERS = """
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB
LEARNERS = {"=guess": DummyClassifier(), "bayes": GaussianNB()}
"""


@pytest.fixture(autouse=True)
def _tables(draw_table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(4):
        X, y = draw_table(True, seed)
        Path("tables", str(seed % 3)).mkdir(parents=True, exist_ok=True)
        X.round(3).join(y).to_csv(f"tables/{seed % 3}/{seed}.csv", index=False)


@pytest.fixture(autouse=True)
def _no_workers(monkeypatch):
    """Starting them would be most of these tests' time. The advisor's own tests use real ones."""

    def in_process(function, items, **_):
        return (Outcome(item=item, value=function(item), failure=None, seconds=0) for item in items)

    monkeypatch.setattr("metafeatures.metadataset.tasks.run_tasks", in_process)


def run(capsys, command, status=0):
    assert main(command.split()) == status
    return capsys.readouterr()


def test_every_format_gives_the_librarys_advice(capsys):
    expected = mf.recommend(pd.read_csv("tables/0/0.csv"), "label", budget=0.3)
    command = "recommend tables/0/0.csv --target label --budget 0.3 --format"
    as_json = json.loads(run(capsys, f"{command} json").out)
    assert as_json["similar"] == expected.attrs["similar"]
    as_csv = pd.read_csv(io.StringIO(run(capsys, f"{command} csv").out))
    for table in (pd.DataFrame(as_json["learners"]), as_csv):
        pd.testing.assert_frame_equal(table.set_index("learner"), expected.iloc[:, :4], rtol=1e-4)
    out, err = run(capsys, f"{command} table")
    assert [line.split()[0] for line in out.splitlines()[2:12]] == list(expected.index)
    assert expected.attrs["similar"][0]["dataset"] in out
    assert expected.attrs["measures"][0]["measure"] in out
    assert "120 rows; target 'label'; task: classification." in err


def test_the_example_can_be_a_regression(capsys):
    assert "gap in closeness" in run(capsys, "recommend --example --target girth_cm --budget 0").out


def test_an_advisor_of_ones_own_learners(capsys):
    Path("mine.py").write_text(OWN_LEARNERS)
    build = "build-advisor tables --target label -o tables/out --learners mine.py"
    for _ in range(2):  # The second run must not take the first one's files for tables.
        out, err = run(capsys, f"{build} --measures general --metric accuracy")
        assert "Saved 2 learners on 4 tables" in err
        assert "best fixed" in out
    assert "scores" not in err  # Nothing was left to score.
    ask = "recommend tables/0/0.csv --target label --advisor tables/out --format"
    lines = run(capsys, f"{ask} csv").out.splitlines()
    assert [line.split(",")[0] for line in lines] == ["learner", "bayes", "'=guess"]
    assert json.loads(run(capsys, f"{ask} json --level 0.9").out)["learners"][0]["gap_high"] is None


def test_an_advisor_of_the_panels_learners_needs_nothing_else(capsys, draw_table):
    options = "--learners lda,tree --measures general --folder-families"
    run(capsys, f"build-advisor tables --target-last -o out {options}")
    advisor = mf.Advisor.load("out")
    assert advisor.meta.families.nunique() == 3
    X, y = draw_table(True, seed=9)
    assert advisor.recommend(X, y).estimator["lda"].fit(X, y).score(X, y) > 0.75


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("recommend tables/0/0.csv", "needs a target"),
        ("recommend tables --target label", "is a folder"),
        ("recommend --example --advisor nowhere", "Cannot read a meta-dataset"),
        ("build-advisor tables --target label -o tables", "holds something else"),
        ("build-advisor tables --target label -o out --learners none.py", "no file none.py"),
        ("build-advisor tables --target label -o out --learners empty.py", "must define LEARNERS"),
    ],
)
def test_bad_input_gets_one_message(capsys, command, message):
    Path("empty.py").touch()
    assert message in run(capsys, command, status=2).err
