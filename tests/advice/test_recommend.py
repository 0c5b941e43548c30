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
    assert {m["measure"].split(".")[0] for m in about["measures"]} <= set(curated_measures())


def test_a_pipeline_is_unfitted_and_takes_the_raw_table(example):
    X, y = mf.load_example()
    pipeline = example.estimator["logistic"]
    with pytest.raises(NotFittedError):
        pipeline.predict(X)
    assert pipeline.fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.6


def test_row_order_and_naming_the_target_change_nothing(example):
    X, y = mf.load_example()
    again = mf.recommend(X.join(y).sample(frac=1, random_state=0), "grade")
    pd.testing.assert_frame_equal(again.iloc[:, :4], example.iloc[:, :4])
    assert again.estimator.iloc[0] is not example.estimator.iloc[0]


def test_declared_types_reach_the_pipeline():
    X, y = mf.load_example()
    pipeline = mf.recommend(X, y, types={"age": "categorical"}).estimator["lda"].fit(X, y)
    assert "age" not in pipeline[:-1].get_feature_names_out()


def test_linear_learners_are_advised_only_for_linear_problems(draw_table):
    X, y = make_regression(200, 8, noise=60, random_state=0)
    assert mf.recommend(X, y).index[0] in LINEAR
    assert mf.recommend(*make_friedman1(1000, 5, random_state=0)).index[0] not in LINEAR
    assert mf.recommend(*draw_table(linear=False, seed=0, n_rows=500)).index[0] not in LINEAR


def test_a_large_table_is_judged_by_a_sample_and_told_so(draw_table):
    about = mf.recommend(*draw_table(linear=True, seed=0, n_rows=5000)).attrs
    assert "advice for 1,000 of the 5,000 rows" in " ".join(about["notes"])
    assert about["table"]["rows"] == 5000
    assert "it has 5,000 rows" not in " ".join(about["notes"])


def test_a_table_unlike_any_is_called_so():
    rng = np.random.default_rng(0)
    about = mf.recommend(rng.normal(size=(20, 300)), np.arange(20) % 2).attrs
    assert about["unlike_any"]
    assert "it has 20 rows" in about["notes"][-1]
    assert "it has 300 columns" in about["notes"][-1]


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
    ranking = mf.Advisor(track, measures=["curated", newcomer]).recommend(data)
    pd.testing.assert_frame_equal(ranking, mf.recommend(data).iloc[:, :4])
    assert "newcomer" in ranking.attrs["notes"][0]


def test_very_many_levels_are_pooled_before_measuring_and_the_notes_say_so():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(60, size=(500, 10))).astype(str)
    notes = mf.recommend(X, rng.integers(2, size=500)).attrs["notes"]
    assert "Measured with at most 40 levels a column." in notes
    assert not any("of the 500 rows" in note for note in notes)
