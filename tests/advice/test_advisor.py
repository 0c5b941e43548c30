import warnings
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

import metafeatures as mf
from metafeatures.metadataset import BuildOptions, TaskTable, score_tasks

# "knn" is also a name in the panel, whose learner must not stand in for this one.
LEARNERS = {"line": LinearDiscriminantAnalysis(), "knn": KNeighborsClassifier(1)}


@pytest.fixture(scope="module")
def agreement():
    @mf.measure()
    def agreement(data) -> float:
        """The share of rows whose class is told by the sign of their sum."""
        return float(((data.numeric.sum(axis=1) > 0) == data.target).mean())

    return agreement


@pytest.fixture(scope="module")
def advisor(draw_table, agreement):
    return mf.Advisor.build(
        {f"t{seed}": draw_table(seed % 2, seed) for seed in range(12)},
        learners=LEARNERS,
        scoring="roc_auc",
        measures=[agreement, "nr_attr"],
        families={"t0": "study", "t1": "study"},
        options=BuildOptions(progress=False),
    )


@pytest.mark.parametrize(("linear", "best"), [(True, "line"), (False, "knn")])
def test_advice_comes_from_the_users_tables_learners_and_metric(advisor, draw_table, linear, best):
    # A clear case: a table at the edge of its kind ranks between the kinds, and gets the safe bet.
    X, y = draw_table(linear, seed=99, noise=0.3)
    ranking = advisor.recommend(X, y)
    assert ranking.index[0] == best
    assert ranking.attrs["metric"] == "roc_auc"
    assert ranking.attrs["measures"][0]["measure"] == "agreement"
    assert ranking.attrs["similar"][0]["best"] == best
    assert ranking.estimator.iloc[0].fit(X, y).score(*draw_table(linear, seed=100)) > 0.75
    assert ranking.estimator["knn"][-1].n_neighbors == 1
    assert not hasattr(LEARNERS[best], "classes_")


def test_it_evaluates_itself(advisor):
    assert advisor.meta.families.nunique() == 11
    assert advisor.evaluate().closed[1] > 0.5


def test_saved_advice_is_the_same_advice(advisor, agreement, draw_table, tmp_path):
    X, y = draw_table(True, seed=99)
    advisor.save(tmp_path)
    advisor.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv", ".json"}
    loaded = mf.Advisor.load(tmp_path, LEARNERS, [agreement]).recommend(X, y)
    pd.testing.assert_frame_equal(loaded.iloc[:, :4], advisor.recommend(X, y).iloc[:, :4])
    assert "estimator" not in mf.Advisor.load(tmp_path, measures=[agreement]).recommend(X, y)
    with pytest.raises(mf.InputError, match="lack 'knn'"):
        mf.Advisor.load(tmp_path, {"line": LEARNERS["line"]}, [agreement])
    with pytest.raises(mf.InputError, match="'agreement' is not in the catalogue"):
        mf.Advisor.load(tmp_path, LEARNERS)
    (tmp_path / "advisor.json").write_text('{"format": 3}')
    with pytest.raises(mf.InputError, match="its format is 3"):
        mf.Advisor.load(tmp_path)


def test_a_bare_meta_dataset_gives_advice(advisor, agreement, tmp_path):
    advisor.meta.save(tmp_path)
    assert "agreement" in mf.Advisor.load(tmp_path, measures=[agreement]).outputs
    assert mf.Advisor(advisor.meta).outputs == ["nr_attr", "nr_class", "nr_inst"]


def test_saving_spares_other_files(advisor, tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(mf.InputError, match="holds something else"):
        advisor.save(tmp_path)
    assert (tmp_path / "scores.csv").read_text() == "mine"


def test_values_from_another_definition_are_not_used(advisor):
    old = replace(advisor.meta.measures["nr_attr"], version="0-abc")
    meta = advisor.meta.with_measures({**advisor.meta.measures, "nr_attr": old})
    assert mf.Advisor(meta).outputs == ["nr_class", "nr_inst"]
    with pytest.raises(mf.InputError, match="no values for any"):
        mf.Advisor(meta, measures="nr_attr")


def test_a_table_of_the_other_task_is_refused(advisor, draw_table):
    X, _ = draw_table(True, seed=0)
    with pytest.raises(mf.InputError, match="is for regression"):
        advisor.recommend(X, X.a)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": ["lda", "knnn"]}, "Did you mean 'knn'"),
        ({"learners": ["lda"]}, "there are 1 on 3"),
        ({"measures": "nr_atr"}, "Did you mean 'nr_attr'"),
        ({"families": {"t9": "study"}}, "Unknown table 't9'"),
        ({"datasets": []}, "there are none"),
        ({"datasets": [([[1], [2]], None)]}, "Table 0: .*needs a target"),
        ({"datasets": [([[1]] * 3, [0, 1, 1]), ([[1]] * 3, [0.1, 0.2, 0.3])]}, "one type of task"),
    ],
)
def test_a_bad_build_is_refused_before_any_scoring(draw_table, options, message):
    def scorer(*_):
        pytest.fail("It scored a table.")

    tables = [draw_table(True, seed) for seed in range(3)]
    with pytest.raises(mf.InputError, match=message):
        mf.Advisor.build(**{"datasets": tables, "scoring": scorer, **options})


def test_learners_warnings_come_once_and_name_their_tables(draw_table, capfd):
    class Grumbler(KNeighborsClassifier):
        def fit(self, X, y):
            if len(X) < 60:
                warnings.warn(f"Only {len(X)} rows.\nGet more.", RuntimeWarning, stacklevel=1)
            return super().fit(X, y)

    tables = [TaskTable(f"t{n}", *draw_table(True, 0, n)) for n in (40, 50, 120)]
    with pytest.warns(UserWarning, match="^On 't40', 't50': RuntimeWarning: Only") as caught:
        meta = score_tasks(tables, "classification", learners={"a": Grumbler()})
    assert len(caught) == 1
    assert meta.repeat_scores.shape == (3, 1)
    assert "Only" not in capfd.readouterr().err
