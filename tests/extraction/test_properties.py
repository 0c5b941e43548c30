"""The rules for values, over the whole catalogue."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest

import metafeatures as mf
from metafeatures.catalogue import measure_entries


def random_table(seed, n_rows=None):
    """Mixed columns with ties, gaps and repeated rows; the seed also picks the task."""
    rng = np.random.default_rng(seed)
    n_rows = n_rows or int(rng.integers(40, 160))
    X = pd.DataFrame(
        {
            "smooth": rng.normal(size=n_rows),
            "tied": rng.integers(0, 4, n_rows),
            "gappy": np.where(rng.random(n_rows) < 0.2, np.nan, rng.gamma(2, size=n_rows)),
            "constant": 3.0,
            "text": rng.choice(np.array(["a", "b", "c", None]), n_rows),
            "flag": rng.random(n_rows) < 0.3,
        }
    ).sample(int(rng.integers(3, 7)), axis=1, random_state=seed)
    signal = X.select_dtypes("number").sum(axis=1) + rng.normal(size=n_rows)
    y = pd.qcut(signal, [0, 0.15, 0.5, 1], labels=False) if seed % 3 else signal
    rows = rng.integers(0, n_rows, n_rows)
    return X.iloc[rows], y.iloc[rows]


AWKWARD = {
    "one row": ([[1.0, "a"]], ["x"]),
    "two rows": ([[1.0], [2.0]], [0, 1]),
    "one class": (np.arange(40.0).reshape(20, 2), [1] * 20),
    "one row a class": (np.arange(12.0).reshape(6, 2) ** 2, list("abcdef")),
    "constant": (np.ones((30, 3)), [0, 1] * 15),
    "all missing": (np.full((30, 2), np.nan), [0, 1] * 15),
    "wide": (np.random.default_rng(0).normal(size=(12, 60)), [0, 1, 2] * 4),
    "categorical": ([["a", "u"], ["b", "u"], ["a", None]] * 10, [0, 1] * 15),
    "no target": (np.arange(40.0).reshape(20, 2) ** 2, None),
    "regression": (np.arange(40.0).reshape(20, 2) ** 2, np.arange(20) / 3),
    "huge": (np.random.default_rng(0).normal(size=(30, 2)) * 1e200, [0, 1] * 15),
    "tiny": (np.random.default_rng(0).normal(size=(30, 2)) * 1e-200, [0, 1] * 15),
}


def assert_identical(first, second):
    pd.testing.assert_series_equal(first, second, check_exact=True)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("max_rows", [None, 30])
def test_the_order_and_names_of_rows_and_columns_change_no_value(seed, max_rows):
    X, y = random_table(seed)
    rng = np.random.default_rng(seed)
    rows, columns = rng.permutation(len(X)), rng.permutation(X.shape[1])
    moved = X.iloc[rows, columns].set_axis(list("uvwxyz")[: X.shape[1]], axis=1)
    assert_identical(
        mf.extract(X, y, measures="all", max_rows=max_rows),
        mf.extract(moved, y.iloc[rows], measures="all", max_rows=max_rows),
    )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("max_rows", [None, 30])
def test_units_and_origins_change_no_curated_value(seed, max_rows):
    X, y = random_table(seed) if seed else mf.load_example()
    rng = np.random.default_rng(seed)

    def convert(column):
        return (column + rng.uniform(-100, 100)) * 10 ** rng.uniform(-3, 3)

    converted = X.assign(**{name: convert(X[name]) for name in X.select_dtypes("number")})
    before = mf.extract(X, y, max_rows=max_rows)
    is_quantity = before.attrs["table"]["task"] == "regression"
    after = mf.extract(converted, convert(y) if is_quantity else y, max_rows=max_rows)
    moved = before.index[~np.isclose(before, after, rtol=1e-6, atol=1e-9, equal_nan=True)]
    assert moved.empty


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", AWKWARD)
def test_any_table_gives_the_same_columns_and_a_reason_for_each_nan(table):
    found = mf.extract(*AWKWARD[table], measures="all", summaries="all")
    assert found.index.tolist() == mf.output_names("all", "all")
    assert not np.isinf(found).any()
    assert set(found.attrs["reasons"]) == set(found.index[found.isna()])
    assert all(found.attrs["reasons"].values())


@pytest.mark.parametrize("seed", range(3))
def test_a_value_does_not_depend_on_which_other_measures_ran(seed):
    X, y = random_table(seed)
    together = mf.extract(X, y, measures=list(measure_entries()))
    alone = pd.concat([mf.extract(X, y, measures=name) for name in measure_entries()])
    assert_identical(together, alone)


@pytest.mark.parametrize("seed", [0, 1])
def test_values_do_not_depend_on_the_thread_count(seed):
    X, y = random_table(seed, n_rows=2500)
    assert_identical(*(mf.extract(X, y, measures="all", n_jobs=n_jobs) for n_jobs in (1, 3)))


def test_global_generators_are_left_alone():
    def state():
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    before = state()
    mf.extract(*mf.load_example(), measures="all")
    mf.MFE(groups="all", random_state=3).fit(*mf.load_example()).extract(suppress_warnings=True)
    assert state() == before


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_large_offset_moves_only_the_measures_of_location(task):
    rng = np.random.default_rng(0)
    X = rng.integers(-(2**20), 2**20, (120, 3)) / 2**18  # Still exact once 1e9 is added.
    y = X[:, 0] + X[:, 1] + rng.normal(size=120)
    y = y > 0 if task == "classification" else y
    near, far = (
        mf.extract(mf.Dataset(X + c, y, keep_order=True), measures="all") for c in (0, 1e9)
    )
    moved = near.index[~np.isclose(near, far, rtol=1e-4, atol=1e-6, equal_nan=True)]
    locations = {"min", "max", "mean", "median", "t_mean", "g_mean", "h_mean"}
    assert {name.split(".")[0] for name in moved} == locations
