import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, TargetEncoder
from sklearn.tree import DecisionTreeClassifier

from metafeatures.errors import InputError
from metafeatures.learners import ColumnTyper, make_preprocessor


def test_a_table_worked_by_hand():
    X = pd.DataFrame({"x": [1, np.inf, 3, 2], "c": ["a", "b", None, "a"]})
    preprocessor = make_preprocessor().set_output(transform="pandas")
    expected = {
        "x": np.array([-1, 0, 1, 0]) * 2**0.5,
        "missingindicator_x": np.array([-1, 3, -1, -1]) / 3**0.5,
        "c_<missing>": [0.0, 0, 1, 0],
        "c_a": [1.0, 0, 0, 1],
        "c_b": [0.0, 1, 0, 0],
    }
    pd.testing.assert_frame_equal(preprocessor.fit_transform(X), pd.DataFrame(expected))


def test_it_clones_and_pickles_and_leaves_its_input_alone(untidy):
    X, _ = untidy
    original = X.copy()
    fitted = clone(make_preprocessor()).fit(X)
    matrix = fitted.transform(X)
    assert np.isfinite(matrix).all()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).transform(X), matrix)
    pd.testing.assert_frame_equal(X, original)


def test_identifiers_and_empty_columns_are_left_out(untidy):
    typed = ColumnTyper().fit_transform(untidy[0])
    kinds = {name: dtype.kind for name, dtype in typed.dtypes.items()}
    assert kinds == {
        "size": "f",
        "colour": "O",
        "count": "f",
        "flag": "O",
        "grade": "O",
        "when": "f",
    }


def test_each_row_is_transformed_as_it_is_among_the_others(untidy):
    X, _ = untidy
    fitted = make_preprocessor().fit(X)
    with_gaps = np.flatnonzero(X.drop(columns="empty").isna().any(axis=1))[:12]
    alone = [fitted.transform(pd.DataFrame([X.iloc[row].to_dict()])) for row in with_gaps]
    np.testing.assert_allclose(np.vstack(alone), fitted.transform(X)[with_gaps])


def test_unseen_levels_and_new_gaps_are_no_error():
    fitted = make_preprocessor().fit(pd.DataFrame({"x": [1, 2, 3], "c": ["a", "b", "a"]}))
    later = pd.DataFrame({"x": [None, 2], "c": ["new", None]})
    np.testing.assert_array_equal(fitted.transform(later), np.zeros((2, 3)))


def test_a_code_stays_its_level_when_a_gap_makes_it_a_float():
    typer = ColumnTyper(types={"zip": "categorical"}).fit(pd.DataFrame({"zip": [1, 2]}))
    assert typer.transform(pd.DataFrame({"zip": [1, None]}))["zip"].tolist() == ["1", "<missing>"]


def test_many_levels_are_pooled():
    X = pd.DataFrame({"c": [f"level {i % 100}" for i in range(300)]})
    assert make_preprocessor().fit_transform(X).shape == (300, 16)


def test_the_encoder_can_be_replaced():
    X = pd.DataFrame({"c": ["b", "a", "b"]})
    assert make_preprocessor(OrdinalEncoder()).fit_transform(X).tolist() == [[1], [0], [1]]


def test_a_target_encoder_is_cross_fitted():
    X, y = (
        pd.DataFrame({"c": [f"{i // 2}" for i in range(600)]}),
        np.random.default_rng(0).random(600),
    )
    preprocessor = make_preprocessor(TargetEncoder())
    assert abs(np.corrcoef(preprocessor.fit_transform(X, y).ravel(), y)[0, 1]) < 0.25
    assert np.corrcoef(preprocessor.transform(X).ravel(), y)[0, 1] > 0.5


@pytest.mark.parametrize(
    "X", [[[1, "a"], [3, "a"]], np.array([[1, 0], [3, 0]]), pd.DataFrame({0: [1, 3], "b": 0})]
)
def test_tables_without_text_names(X):
    assert make_preprocessor().fit_transform(X)[:, 0].tolist() == [-1, 1]


def test_bad_tables_are_refused():
    X = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    with pytest.raises(InputError, match=r"lack a column.*'a'"):
        ColumnTyper().fit(X).transform(X[["b"]])
    with pytest.raises(InputError, match="'b': 'text' does not fit"):
        ColumnTyper().fit(X).transform(X.assign(b="text"))
    with pytest.raises(InputError, match="same name"):
        ColumnTyper().fit(X[["a", "a"]])
    with pytest.raises(InputError, match="No column to learn from"):
        ColumnTyper().fit(X * np.nan)


def test_one_wild_value_does_not_hide_its_column_from_a_tree():
    x = np.random.default_rng(0).normal(size=500)
    y = x > 0
    x[0], y[0] = 1e12, True
    tree = make_pipeline(make_preprocessor(), DecisionTreeClassifier(max_depth=1))
    assert tree.fit(x[:, None], y).score(x[:, None], y) > 0.99


@pytest.mark.parametrize("unit", [1e300, 1e-300])
def test_extreme_units_change_nothing(unit):
    X = np.random.default_rng(0).normal(size=(30, 2))
    expected = make_preprocessor().fit_transform(X)
    np.testing.assert_allclose(make_preprocessor().fit_transform(X * [1, unit]), expected)
