import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1, make_regression
from sklearn.exceptions import NotFittedError

import metafeatures as mf
from metafeatures.catalogue import curated_measures
from metafeatures.metadataset import load_track

LINEAR = {"logistic", "lda", "ridge", "lasso", "huber"}


@pytest.fixture(scope="module")
def example():
    return mf.recommend(*mf.load_example())


def test_the_ranking_is_coherent(example):
    assert len(example) == 10
    assert example.index[0] == example.expected_gap.idxmin()
    assert example.expected_gap.between(example.gap_low, example.gap_high).all()
    assert example.gap_so_far.is_monotonic_decreasing
    assert example.gap_so_far.iloc[-1] == 0
    about = json.loads(json.dumps(example.attrs, allow_nan=False))
    assert not about["unlike_any"]
    assert len(about["similar"]) == 5
    assert {m["measure"].split(".")[0] for m in about["measures"]} <= {
        *curated_measures(),
        "nr_inst",
    }


def test_a_pipeline_is_unfitted_and_takes_the_raw_table(example):
    X, y = mf.load_example()
    pipeline = example.estimator["logistic"]
    with pytest.raises(NotFittedError):
        pipeline.predict(X)
    assert pipeline.fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.6


def test_a_pipeline_takes_a_named_target_with_missing_labels():
    X, y = mf.load_example()
    table = X.join(y.mask(np.arange(len(y)) % 10 == 0))
    pipeline = mf.recommend(table, "grade", budget=0).estimator["svm"]
    probabilities = pipeline.fit(table).predict_proba(X)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert pipeline.fit(X, table.grade).predict_proba(table) == pytest.approx(probabilities)


def test_declared_types_reach_the_pipeline():
    X, y = mf.load_example()
    pipeline = mf.recommend(X, y, types={"age": "categorical"}, budget=0).estimator["lda"].fit(X, y)
    assert "age" not in pipeline[:-1].get_feature_names_out()


def test_linear_learners_are_advised_only_for_linear_problems(draw_table):
    X, y = make_regression(200, 8, noise=60, random_state=0)
    assert mf.recommend(X, y).index[0] in LINEAR
    assert mf.recommend(*make_friedman1(1000, 5, random_state=0), budget=0).index[0] not in LINEAR
    assert mf.recommend(*draw_table(linear=False, seed=0, n_rows=500)).index[0] not in LINEAR


def test_advice_is_for_a_large_table_s_real_size(draw_table):
    data = mf.Dataset(*draw_table(linear=True, seed=0, n_rows=50_000))
    new = mf.Advisor(load_track("classification"), measures=["nr_inst", "cor"]).describe(data)
    assert new.values["nr_inst"] == 50_000
    assert "The advice is for all 50,000 rows" in new.notes[0]


def test_a_table_unlike_any_is_called_so():
    rng = np.random.default_rng(0)
    about = mf.recommend(rng.normal(size=(20, 900)), np.arange(20) % 2, budget=0).attrs
    assert about["unlike_any"]
    assert "it has 900 columns" in about["notes"][-1]


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1], [2]], ["a", "b"]),
        (np.ones((50, 3)), np.linspace(0, 1, 50)),
        ([["u", None], ["v", None], ["u", None]] * 9, [True, False, None] * 9),
    ],
)
def test_degenerate_tables_get_finite_gaps(X, y):
    assert np.isfinite(mf.recommend(X, y).expected_gap).all()


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (None, {}, "needs a target"),
        (["a"] * 4, {}, "one value only"),
        (["a", "b"] * 2, {"level": 80}, "between 0 and 1"),
        (["a", "b"] * 2, {"budget": -1}, "a number from 0"),
    ],
)
def test_bad_requests_are_refused(y, options, message):
    with pytest.raises(mf.InputError, match=message):
        mf.recommend([[1], [2], [3], [4]], y, **options)


def test_a_measure_that_the_reference_lacks_is_left_out():
    @mf.measure()
    def newcomer(data) -> float:
        """Never runs."""
        raise AssertionError

    track, data = load_track("classification"), mf.Dataset(*mf.load_example())
    ranking = mf.Advisor(track, measures=["cor", newcomer]).recommend(data)
    pd.testing.assert_frame_equal(ranking, mf.Advisor(track, measures="cor").recommend(data))
    assert "newcomer" in ranking.attrs["notes"][0]


def test_very_many_levels_are_pooled_before_measuring_and_the_notes_say_so():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(60, size=(500, 10))).astype(str)
    notes = mf.recommend(X, rng.integers(2, size=500), budget=0).attrs["notes"]
    assert "Measured with at most 40 levels a column." in notes
    assert not any("were measured" in note for note in notes)
