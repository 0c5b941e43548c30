"""The canonical order is that of the content: any layout of a table gives the same cells."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris

from metafeatures import Dataset, load_example
from metafeatures.dataset import Encoding


def grid(*sizes):
    return pd.DataFrame(itertools.product(*map(range, sizes)), dtype=float)


def tables():
    rng = np.random.default_rng(0)
    scale, smooth = grid(5, 5, 5, 5) + 1, rng.gamma(2, size=(80, 3))
    X, y = load_example()
    yield "example", (X, y)
    yield "copies", (X.iloc[np.r_[0:300, 0:100]], y.to_numpy()[np.r_[0:300, 0:100]])
    yield "iris", load_iris(return_X_y=True)
    yield "digits", tuple(part[:200] for part in load_digits(return_X_y=True))
    yield "balance", (scale, np.sign(scale[0] * scale[1] - scale[2] * scale[3]))
    yield "factorial", (grid(2, 2, 2, 3, 3), None)
    yield "parity", (grid(*[2] * 6), grid(*[2] * 6)[[0, 2, 5]].sum(axis=1) % 2)
    yield "categories", (grid(3, 3, 2, 4).astype("category"), rng.normal(size=72))
    yield "ranks", (smooth.argsort(axis=0) + 0.5, smooth[:, 0] > 2)
    yield "transforms", (np.c_[smooth, np.log(smooth), smooth * 2.54, smooth], rng.normal(size=80))
    yield "one-hot", (np.eye(12)[np.arange(48) % 12], np.arange(48) % 2)
    yield "wide", ((rng.random((15, 400)) < 0.1) * 1.0, None)
    tenths = rng.integers(5, size=(2, 400, 3)) / 10
    yield "rounded", (tenths.sum(axis=0), rng.integers(2, size=400))
    finer = np.tile(rng.integers(9, size=(2, 100, 5)) / 10, (1, 2, 1))
    finer[0, 100:] += 0.1
    yield "rounded copies", (finer.sum(axis=0) - (np.arange(200) >= 100)[:, None] / 10, None)
    yield "constant", (np.c_[np.ones((80, 2)), np.full(80, np.nan), smooth], None)
    yield "extreme", (np.r_[smooth, np.eye(3) * 1e99], None)


TABLES = dict(tables())


def cells(X, y, view="numeric"):
    data = Dataset(X, y, max_rows=40, encoding=Encoding(max_levels=3))
    seen = [getattr(each, view) for each in (data, data.sample, data.sample_of(20, 2))]
    return [*seen, data.target] if y is not None else seen


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("seed", range(3))
def test_no_bit_moves_with_the_order_or_the_names_of_rows_and_columns(name, seed):
    X, y = TABLES[name]
    X, rng = pd.DataFrame(X), np.random.default_rng(seed)
    rows, columns = rng.permutation(len(X)), rng.permutation(X.shape[1])
    moved = X.iloc[rows, columns].set_axis([f"c{j}" for j in range(X.shape[1])], axis=1)
    for view in ("numeric", "categorical"):
        after = cells(moved, None if y is None else np.asarray(y)[rows], view)
        for first, second in zip(cells(X, y, view), after, strict=True):
            np.testing.assert_array_equal(first, second)


def from_0_to_1(values):
    return (values - values.min(axis=0)) / np.maximum(np.ptp(values, axis=0), 1e-300)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("seed", range(3))
def test_the_order_is_the_same_in_any_units(name, seed):
    X, y = TABLES[name]
    X, rng = pd.DataFrame(X), np.random.default_rng(seed)
    converted = X.copy()
    for column in X.select_dtypes("number"):
        converted[column] = (X[column] + rng.uniform(-1e4, 1e4)) * 10 ** rng.uniform(-9, 9)
    is_quantity = Dataset(X, y).task == "regression"
    after = cells(converted, y * 1.8 + 32 if is_quantity else y)
    for first, second in zip(cells(X, y), after, strict=True):
        np.testing.assert_allclose(from_0_to_1(first), from_0_to_1(second), atol=1e-8)


def test_the_names_of_levels_and_classes_move_no_row_or_indicator():
    X, y = load_example()
    renamed = X.assign(
        **{name: X[name].astype(object).str[::-1] for name in ("soil", "variety")},
    )
    first, second = Dataset(X, y), Dataset(renamed, y.astype(object).str[::-1])
    np.testing.assert_array_equal(first.numeric, second.numeric)
    np.testing.assert_array_equal(first.sample_of(50).numeric, second.sample_of(50).numeric)


def test_rows_and_columns_can_be_traced_to_the_callers():
    X = np.random.default_rng(0).normal(size=(30, 6))
    data = Dataset(X)
    for each in (data, data.sample_of(10, 3)):
        np.testing.assert_array_equal(
            each.numeric, X[np.ix_(each.row_numbers, each.column_numbers)]
        )
    assert data.sample_of(10, 3).numeric.shape == (10, 3)
    assert data.sample_of(10, 3) is data.sample_of(10, 3)
