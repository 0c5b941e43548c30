import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from metafeatures import Dataset, InputError

DAY = 86_400.0


def only_column(values, **settings):
    data = Dataset(pd.DataFrame({"x": values}), keep_order=True, **settings)
    return data.table.codes[:, 0] if data.table.is_categorical[0] else data.table.numbers[:, 0]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (pd.array([1, None, 3], "Int64"), [1, np.nan, 3]),
        (pd.array([1.5, None, 3], "Float32"), [1.5, np.nan, 3]),
        (pd.Series([1, pd.NA, 2.5], dtype=object), [1, np.nan, 2.5]),
        (pd.Series([1, pd.NaT, 2], dtype=object), [1, np.nan, 2]),
        ([Decimal("1.5"), None, Decimal(2)], [1.5, np.nan, 2]),
        ([1.0, np.inf, -np.inf], [1, np.nan, np.nan]),
        ([None, None, None], [np.nan] * 3),
        (pd.arrays.SparseArray([0.0, 0.0, 2.0], fill_value=0.0), [0, 0, 2]),
        (pd.to_datetime(["1970-01-02", None, "1970-01-01"]), [DAY, np.nan, 0]),
        (pd.date_range("1970-01-01 01:00", periods=2, tz="Europe/Paris"), [0, DAY]),
        ([dt.date(1970, 1, 3), None], [2 * DAY, np.nan]),
        (pd.to_timedelta([1, None], "D"), [DAY, np.nan]),
        (pd.period_range("1970-01-01", periods=2, freq="D"), [0, DAY]),
    ],
)
def test_numbers_and_dates_are_numeric(values, expected):
    column = only_column(values)
    assert column.dtype == np.float64
    np.testing.assert_array_equal(column, expected)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["b", None, "a", "b"], [1, -1, 0, 1]),
        ([True, False, True], [1, 0, 1]),
        (pd.array([True, None, False], "boolean"), [1, -1, 0]),
        (pd.array(["b", None, "b"], "string"), [0, -1, 0]),
        (pd.Categorical([30, 10, 20], [30, 20, 10, 5]), [2, 0, 1]),
        (pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True), [0, 1]),
        (["a", 1, "a"], [0, 1, 0]),
    ],
)
def test_text_flags_and_categories_are_categorical(values, expected):
    column = only_column(values)
    assert column.dtype.kind == "i"
    assert column.tolist() == expected


def test_declared_types_win():
    assert only_column([7, 5, 7], types={"x": "categorical"}).tolist() == [1, 0, 1]
    assert only_column(["1.5", None, "2"], types={"x": "numeric"})[0] == 1.5
    assert only_column(list("abcd"), types={"x": "categorical"}).tolist() == [0, 1, 2, 3]


def test_an_identifier_is_left_out_with_a_note():
    remarks = ["torn", "wet", "late"] + [None] * 5
    frame = pd.DataFrame({"id": list("abcdefgh"), "remark": remarks, "serial": range(8)})
    data = Dataset(frame)
    assert sorted(data.frame) == ["remark", "serial"]
    assert data.notes == ["Left out 'id': an identifier, as no value recurs."]


def test_rows_without_a_target_are_dropped_and_counted():
    data = Dataset([[1], [2], [1000], [3]], ["a", "b", None, "a"])
    assert sorted(data.numeric[:, 0]) == [1, 2, 3]
    assert data.classes.tolist() == ["a", "b"]
    assert data.notes == ["Dropped 1 of 4 rows: no target."]


@pytest.mark.parametrize(
    ("y", "task"),
    [
        ([0, 1, 2] * 10, "classification"),
        ([0.0, 1.0, np.nan, np.inf] * 10, "classification"),
        ([0.5, 1.5] * 10, "classification"),
        (list(range(26)) * 3, "classification"),
        (pd.Categorical(np.arange(30) / 7), "classification"),
        (np.arange(30) / 7, "regression"),
        (np.arange(12) * 1000, "regression"),
        (list(range(18, 80)) * 3, "regression"),
    ],
)
def test_a_continuous_target_means_regression(y, task):
    assert Dataset(np.zeros((len(y), 1)), y).task == task


def test_task_overrides_the_guess():
    X = [[1], [2], [3]]
    assert Dataset(X, [0, 1, 1], task="regression").target.dtype == np.float64
    assert Dataset(X, [0.1, 0.2, 0.3], task="classification").classes.tolist() == [0.1, 0.2, 0.3]
    assert Dataset(X, [0, 1, 1], task="unsupervised").task == "unsupervised"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": []}, "empty"),
        ({"X": "iris.csv"}, "must be a table"),
        ({"X": np.zeros((2, 2, 2))}, "must be a table"),
        ({"X": [[1, 2], [3]]}, "differ in length"),
        ({"X": [[1j]]}, "complex"),
        ({"X": pd.DataFrame({"tags": [[1], [2]]})}, "'tags' holds nested"),
        ({"X": [["a"], ["b"], ["c"]]}, "identifier"),
        ({"X": [[1]], "y": [1, 2]}, "1 rows, but y has 2"),
        ({"X": [[1]], "y": [[1, 2]]}, "one column"),
        ({"X": [[1]], "y": 3}, "single value"),
        ({"X": [[1]], "y": [None]}, "missing in every row"),
        ({"X": [[1]], "y": ["a"], "task": "regression"}, "not fit a column of numbers"),
        ({"X": [[1]], "task": "regression"}, "no target"),
        ({"X": [[1]], "task": "regresion"}, "Did you mean 'regression'"),
        ({"X": [[1]], "types": {3: "numeric"}}, "Unknown column 3"),
        ({"X": [[1]], "types": {0: "text"}}, "Unknown column type"),
        ({"X": [[1]], "seed": -1}, "seed"),
        ({"X": [[1]], "max_rows": 0}, "max_rows"),
        ({"X": sparse.csr_array((10**6, 10**5))}, "100,000 columns; the limit"),
        ({"X": np.zeros((6000, 1)), "y": np.arange(6000).astype(str)}, "6,000 classes"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        Dataset(**arguments)
