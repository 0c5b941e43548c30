"""A column of text in a DataFrame is typed as it would be in a file."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset, InputError
from metafeatures.dataset.columns import Categories, column_type, to_codes, type_column

DAY = 86_400.0
nan = np.nan


@pytest.mark.parametrize("dtype", [object, "string"])
@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["1.5", "?", "2"], "number", [1.5, nan, 2]),
        (["1", "n/a", "2"], "number", [1, nan, 2]),
        (["1", " ", "2", None], "number", [1, nan, 2, nan]),
        (["1,5", "2,25"], "number", [1.5, 2.25]),
        (["50%", "7.5%"], "number", [50, 7.5]),
        (["1970-01-02", "?", "1970-01-01T00:01"], "date", [DAY, nan, 60]),
        (["9999-12-31"], "date", [253_402_214_400]),
        (["06:00", "1:30 pm"], "time", [21_600, 48_600]),
    ],
)
def test_values_held_as_text(dtype, cells, kind, expected):
    column = type_column(pd.Series(cells, dtype=dtype))
    assert column.spelling.kind == kind
    np.testing.assert_array_equal(column.values, expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([1.5, "?", 2], [1.5, nan, 2]),
        ([1, "2", 3], [1, 2, 3]),
        ([dt.date(1970, 1, 2), "NA"], [DAY, nan]),
        ([dt.date(9999, 12, 31), None], [253_402_214_400, nan]),
        ([dt.time(0, 1, 30), None], [90, nan]),
    ],
)
def test_objects(cells, expected):
    np.testing.assert_array_equal(type_column(pd.Series(cells, dtype=object)).values, expected)


@pytest.mark.parametrize(
    ("column", "levels"),
    [
        (pd.Series(["007", "7", None, "7"]), ["007", "7"]),
        (pd.Series(["1.5", "?", "1.5"], dtype="category"), ["1.5", "?"]),
        (pd.Series(["a", "?", "a ", "a", "b"]), ["a", "b"]),
        (pd.Series(["EU", "NA", "EU"]), ["EU", "NA"]),
        (pd.Series(["true", "TRUE", "true", "unknown", "false"]), ["false", "true"]),
    ],
)
def test_codes_and_labels_stay_categories(column, levels):
    typed = type_column(column)
    assert isinstance(typed, Categories)
    assert typed.levels.tolist() == levels


def test_classes_keep_the_callers_spelling():
    codes, classes = to_codes(pd.Series([" >50K", " <=50K", "?", " >50K"]))
    assert (codes.tolist(), classes.tolist()) == ([1, 0, -1, 1], [" <=50K", " >50K"])


def test_a_target_held_as_text():
    y = pd.Series([f"{n / 7:.3f}" for n in range(30)])
    assert column_type(y) == "numeric"
    assert Dataset(np.arange(30)[:, None], y).task == "regression"


def test_a_stray_cell_is_refused_and_a_declared_type_settles_it():
    frame = pd.DataFrame({"x": ["1.5", "2.5", "about 3"]})
    with pytest.raises(InputError, match="Row 3, column 'x': 'about 3' does not fit"):
        Dataset(frame)
    assert Dataset(frame, types={"x": "categorical"}).table.is_categorical.all()
