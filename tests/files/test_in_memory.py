"""polars, Arrow and SciPy sparse inputs give the same values as pandas."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from metafeatures import Dataset
from metafeatures.dataset import split_target

COLUMNS = {
    "real": [1.5, None, 0.25, 4.0, 1.5, -2.0],
    "count": [3, 1, None, 3, 2, 8],
    "price": [Decimal(text) for text in ("1.50", "2.25", "0.10", "1.50", "7.00", "3.30")],
    "flag": [True, None, False, True, False, False],
    "colour": ["red", "blue", None, "red", "green", "blue"],
    "day": [date(2024, 1, day) for day in range(1, 6)] + [None],
    "moment": [datetime(2024, 1, 1, hour) for hour in range(5)] + [None],
    "took": [timedelta(seconds=seconds) for seconds in range(5)] + [None],
    "label": ["b", "a", "b", None, "a", "a"],
}


def assert_same(found, expected):
    assert (found.task, found.table.names) == (expected.task, expected.table.names)
    for view in ("numeric", "numeric_observed", "categorical", "target", "row_numbers"):
        np.testing.assert_array_equal(getattr(found, view), getattr(expected, view), err_msg=view)


@pytest.fixture(params=["polars", "polars with categories", "arrow", "arrow with dictionaries"])
def table(request):
    arrow = pytest.importorskip("pyarrow")
    if request.param == "arrow":
        return arrow.table(COLUMNS)
    if request.param == "arrow with dictionaries":
        coded = {
            name: arrow.array(COLUMNS[name]).dictionary_encode() for name in ("colour", "label")
        }
        return arrow.table(COLUMNS | coded)
    polars = pytest.importorskip("polars")
    coded = dict.fromkeys(("colour", "label"), polars.Categorical)
    return polars.DataFrame(COLUMNS).cast(coded if "categories" in request.param else {})


def test_target_by_name(table):
    expected = Dataset(*split_target(pd.DataFrame(COLUMNS), "label"))
    assert_same(Dataset(*split_target(table, "label")), expected)


@pytest.mark.parametrize("name", ["label", "flag", "real", "count"])
def test_target_as_a_column(table, name):
    frame = pd.DataFrame(COLUMNS)
    assert_same(Dataset(table.drop([name]), table[name]), Dataset(*split_target(frame, name)))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_sparse(kind):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 4)) * (rng.random((30, 4)) < 0.3), rng.integers(2, size=30)
    assert_same(Dataset(kind(X), y), Dataset(pd.DataFrame(X), y))
