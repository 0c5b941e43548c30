import pickle

import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset, Undefined, load_example
from metafeatures.arrays import sorted_quantiles
from metafeatures.dataset import Encoding
from metafeatures.shared import shared

INCOMPLETE = pd.DataFrame({"a": list("xyxx"), "n": [1, np.nan, 2, 9], "b": ["u", "v", None, "w"]})
INCOMPLETE.loc[3, "b"] = "v"
VIEWS = ("numeric", "numeric_observed", "categorical", "categorical_observed", "target")


def test_whole_rows_see_medians_and_a_missing_level():
    numeric = Dataset(INCOMPLETE, keep_order=True).numeric
    assert numeric.T.tolist() == [
        [1, 2, 2, 9],
        [1, 0, 1, 1],
        [0, 1, 0, 0],
        [0, 1, 0, 1],
        [0, 0, 1, 0],
    ]


def test_column_statistics_see_missing_cells():
    data = Dataset(INCOMPLETE, keep_order=True)
    np.testing.assert_array_equal(data.numeric_observed[:, 0], [1, np.nan, 2, 9])
    np.testing.assert_array_equal(data.numeric_observed[:, 3:].T, [[0, 1, np.nan, 1]])
    assert data.categorical_observed[:, 1].tolist() == [0, 1, -1, 1]
    assert data.categorical[:, 1].tolist() == [0, 1, 2, 1]


@pytest.mark.parametrize(
    ("indicators", "width"), [("first-full", 4), ("drop-first", 3), ("full", 5), (None, 1)]
)
def test_indicator_encodings(indicators, width):
    data = Dataset(
        INCOMPLETE.dropna().iloc[[0, 1, 1]].assign(a=list("xyx")), encoding=Encoding(indicators)
    )
    assert data.numeric.shape[1] == width


def test_a_view_without_columns_is_undefined():
    with pytest.raises(Undefined, match="no column"):
        Dataset([["a"], ["a"]], encoding=Encoding(None)).numeric  # noqa: B018


def test_rare_levels_are_pooled_beyond_the_cap():
    data = Dataset({"x": list("aaabbbbcdee")}, encoding=Encoding(max_levels=3), keep_order=True)
    assert data.categorical[:, 0].tolist() == [0] * 3 + [1] * 4 + [2] * 4
    assert len(data.table.levels[0]) == 5
    assert data.notes == ["Pooled the rarest of the 5 levels of 'x', leaving 3."]


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_bins_hold_equal_counts_at_any_scale(scale):
    codes = Dataset(np.arange(100) * scale).categorical[:, 0]
    assert np.bincount(codes).tolist() == [25] * 4


@pytest.mark.parametrize(
    ("rare", "counts"), [([0] * 10, [10, 90]), ([0, 1] * 5, [5, 5, 90]), (range(-9, 1), [10, 90])]
)
def test_a_dominant_maximum_does_not_hide_the_other_values(rare, counts):
    codes = Dataset([*rare, *[5] * 90]).categorical[:, 0]
    assert np.bincount(codes).tolist() == counts


@pytest.mark.parametrize("n_rows", [1, 2, 7, 64, 101])
def test_quantiles_are_numpys_to_the_last_bit(n_rows):
    ordered = np.sort(np.random.default_rng(n_rows).normal(size=(n_rows, 3)), axis=0)
    shares = np.linspace(0, 1, 8)
    found = sorted_quantiles(ordered, np.full(3, n_rows), shares)
    np.testing.assert_array_equal(found, np.quantile(ordered, shares, axis=0))


@pytest.mark.parametrize("seed", range(3))
def test_views_do_not_depend_on_row_order(seed):
    X, y = load_example()
    rows = np.r_[0:300, 0:100]
    shuffled = np.random.default_rng(seed).permutation(rows)
    first, second = (Dataset(X.iloc[r], y.iloc[r], max_rows=50) for r in (rows, shuffled))
    for view in VIEWS:
        np.testing.assert_array_equal(getattr(first, view), getattr(second, view))
        np.testing.assert_array_equal(getattr(first.sample, view), getattr(second.sample, view))
    np.testing.assert_array_equal(second.frame["age"], X["age"].iloc[shuffled[second.row_numbers]])


def test_repeated_rows_are_spread_through_the_order():
    data = Dataset(np.repeat([0, 1], 500))
    assert 0.35 < data.numeric[:100].mean() < 0.65


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_long_columns_are_binned_at_their_quantiles(n_jobs):
    rng = np.random.default_rng(0)
    normal = rng.normal(size=(40_001, 3))
    X = np.hstack([normal, normal.round(1), np.exp(3 * normal), normal + 1e15, normal * 1e-310])
    X[::7, 0] = np.nan
    data = Dataset(X, n_jobs=n_jobs)
    for column, codes in zip(data.numeric_observed.T, data.categorical_observed.T, strict=True):
        known = ~np.isnan(column)
        edges = np.sort(column)[np.arange(1, 35) * (known.sum() - 1) // 34]
        expected = np.unique(edges.searchsorted(column[known]), return_inverse=True)[1]
        np.testing.assert_array_equal(codes[known], expected)
        assert (codes[~known] == -1).all()


def test_the_sample_is_stratified_and_keeps_every_class():
    y = np.repeat([0, 1, 2], [900, 99, 1])
    sample = Dataset(np.arange(1000), y, max_rows=101).sample
    assert np.bincount(sample.target).tolist() == [90, 10, 1]


def test_a_regression_sample_covers_each_decile():
    y = np.arange(1000) + 0.5
    sample = Dataset(y, y, max_rows=50).sample
    assert np.bincount((sample.target // 100).astype(int)).tolist() == [5] * 10


def test_the_seed_chooses_the_sample():
    samples = [Dataset(np.arange(99), max_rows=9, seed=s).sample.numeric for s in (0, 0, 1)]
    assert (samples[0] == samples[1]).all()
    assert (samples[0] != samples[2]).any()


@pytest.mark.parametrize("view", VIEWS)
def test_views_are_read_only_even_after_pickling(view):
    data = pickle.loads(pickle.dumps(Dataset(*load_example())))
    with pytest.raises(ValueError, match="read-only"):
        getattr(data, view)[0] = 0


def test_the_callers_arrays_are_neither_changed_nor_locked():
    X, y = np.asfortranarray([[np.inf], [-0.0], [1.0]]), np.array([0.5, 1.5, 2.5])
    Dataset(X, y, keep_order=True).numeric  # noqa: B018
    assert X[0, 0] == np.inf
    assert X.flags.writeable
    assert y.flags.writeable


def test_shared_work_is_done_once_per_dataset_and_arguments():
    calls = []

    @shared
    def scaled(data, factor=2, *, options=None):
        calls.append(factor)
        return data.numeric * factor

    data = Dataset([1, 2])
    assert scaled(data) is scaled(data, 2) is scaled(data, factor=2)
    assert scaled(data, 3, options={"a": [1]}) is scaled(data, 3, options={"a": [1]})
    assert not scaled(Dataset([1, 2])).flags.writeable
    assert calls == [2, 3, 2]
