"""New rows are read by the training table's schema, each on its own."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from metafeatures.dataset.schema import MISSING_LEVEL, Schema
from metafeatures.errors import InputError
from metafeatures.learners import ColumnTyper

DAY = 86_400.0
nan = np.nan


def read(train, new):
    schema = Schema(pd.DataFrame({"x": train}))
    return schema.read(pd.DataFrame({"x": new}))["x"].tolist()


SPELLINGS = [
    ([True, False], ["true", "FALSE", "unknown"], ["True", "False", MISSING_LEVEL]),
    ([True, False], [1, 0, None], ["True", "False", MISSING_LEVEL]),
    (["true", "false"], [True, "0", "maybe"], ["true", "false", "maybe"]),
    (["EU", "NA", "EU"], ["NA", "?", " eu"], ["NA", MISSING_LEVEL, "EU"]),
    (["a", "A", "a", "A"], ["A ", "a", "NA"], ["A", "a", MISSING_LEVEL]),
    (["007", "012", "007"], [7, 12.0, 5], ["007", "012", "5"]),
    (pd.Categorical([1, 2]), ["1", "2.0", "?"], ["1", "2", MISSING_LEVEL]),
    (pd.Categorical(["?", "a"]), ["?", None], ["?", MISSING_LEVEL]),
    ([1.5, 2], ["1.5", "?", "-", "2,5", "$3", np.inf], [1.5, nan, nan, 2.5, 3, nan]),
    ([0, 1], [True, False], [1, 0]),
    (["50%", "7%"], ["12.5%", "0", None], [12.5, 0, nan]),
    (["1,5", "2,5"], ["1.234", "1,234", 1.234], [1234, 1.234, 1.234]),
    (["1.5", "void", "2.5", "void", "3.5"], ["void", "4"], [nan, 4]),
    (pd.to_datetime(["2024-01-01"]), ["1970-01-02", "13/01/1970", "?"], [DAY, 12 * DAY, nan]),
    (pd.to_datetime(["2024-01-01"]), [None, None], [nan, nan]),
    (["31/01/2024"], ["02/01/1970", pd.Timestamp(1970, 1, 3)], [DAY, 2 * DAY]),
]


@pytest.mark.parametrize(("train", "new", "expected"), SPELLINGS)
def test_each_cell_means_what_it_did_in_training_alone_or_among_others(train, new, expected):
    np.testing.assert_equal(read(train, new), expected)
    np.testing.assert_equal([read(train, [cell])[0] for cell in new], expected)


@pytest.mark.parametrize(
    ("train", "new", "message"),
    [
        (["50%", "7%"], [0.5], "'0.5' does not fit a column of numbers in '%'"),
        ([0.5, 0.07], ["50%"], "'50%' does not fit"),
        (["5 kg", "7 kg"], ["5 lb"], "'5 lb' does not fit"),
        (["2024-01-31"], [45322], "'45322' does not fit a column of dates"),
        ([1.5], pd.to_datetime(["2024-01-31"]), "does not fit a column of numbers"),
        (["2024-01-31"], ["31/01/2024", "01/02/2024"], "Row 2.*ambiguous date"),
        ([1.5], ["2,5", "1,234"], "Row 2.*thousands mark"),
        (["a", "a"], [["a"], ["b"]], "nested values"),
        ([1.5], [[1], [2]], "nested values"),
        ([[1], [2]], [1], "nested values"),
    ],
)
def test_a_cell_that_could_mean_something_else_is_refused(train, new, message):
    with pytest.raises(InputError, match=message):
        read(train, new)


def test_columns_match_by_name_and_unused_ones_may_be_absent():
    train = pd.DataFrame({"id": list("abc"), "x": [1.0, 2, 3], "c": list("uvu")})
    schema, expected = Schema(train), train[["x", "c"]].to_dict("list")
    assert schema.read(train[["c", "x"]].assign(y=0)).to_dict("list") == expected
    assert schema.read(pd.DataFrame(train.to_numpy())).to_dict("list") == expected
    with pytest.raises(InputError, match=r"lack a column.*Did you mean 'X'"):
        schema.read(train.rename(columns={"x": "X"}))
    with pytest.raises(InputError, match="same name, 'x'"):
        schema.read(train[["x", "x", "c"]])
    with pytest.raises(InputError, match="X has 2 features"):
        schema.read(pd.DataFrame([[1, "u"]]))


def test_numbers_as_names_are_never_confused_with_positions():
    frame = pd.DataFrame([[10.0, 11, 12]])
    assert Schema(frame[[2, 0]]).read(frame).iloc[0].tolist() == [12, 10]
    with pytest.raises(InputError, match="numbered out of order"):
        Schema(frame[[2, 0, 1]]).read(frame)


def test_a_table_without_names_matches_by_position():
    typer = ColumnTyper().fit(sparse.csr_array([[1.0, 0], [0, 2]]))
    for new in (pd.DataFrame({"b": [3], "a": [0]}), [[3, 0]], sparse.coo_matrix([[3, 0]])):
        assert typer.transform(new).to_numpy().tolist() == [[3, 0]]
