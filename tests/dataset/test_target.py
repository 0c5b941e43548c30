import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

from metafeatures import MFE, Dataset, InputError
from metafeatures.dataset import read_labelled

PRICES = np.array([99, 149, 199, 249, 299, 399, 499, 599, 799, 999, 1299, 1999])


def ordered(values, n_rows, rng, noise=1.0):
    """A target that rises with the first two of five predictors."""
    X = rng.normal(size=(n_rows, 5))
    ranks = (X[:, 0] + X[:, 1] + noise * rng.normal(size=n_rows)).argsort().argsort()
    return X, np.asarray(values)[ranks * len(values) // n_rows]


def unordered(values, n_rows, rng):
    """Each value has a cluster of its own."""
    classes = np.arange(n_rows) % len(values)
    X = rng.normal(size=(len(values), 5))[classes] + rng.normal(size=(n_rows, 5))
    return X, np.asarray(values)[classes]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("n_rows", [300, 5000])
@pytest.mark.parametrize(
    ("make", "values", "task"),
    [
        (ordered, range(101), "regression"),
        (ordered, PRICES, "regression"),
        (ordered, PRICES[:8], "regression"),
        (ordered, range(16), "regression"),
        (ordered, range(1, 6), "classification"),
        (unordered, [*range(11), *range(12, 25)], "classification"),
        (unordered, range(40), "classification"),
        (unordered, range(100, 2500, 100), "classification"),
    ],
)
def test_the_predictors_tell_a_quantity_from_labels(make, values, task, n_rows, seed):
    assert Dataset(*make(values, n_rows, np.random.default_rng(seed))).task == task


@pytest.mark.parametrize("n_rows", [300, 5000])
@pytest.mark.parametrize(
    ("values", "task"),
    [
        (range(101), "regression"),
        (PRICES, "regression"),
        ([*range(11), *range(12, 25)], "classification"),
    ],
)
def test_the_values_decide_if_the_predictors_say_nothing(values, task, n_rows):
    assert Dataset(*ordered(values, n_rows, np.random.default_rng(0), noise=1e9)).task == task


def test_categorical_predictors_tell_too():
    X, y = ordered(range(16), 1000, np.random.default_rng(0))
    assert Dataset(np.where(X > 0, "high", "low"), y).task == "regression"


@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits])
def test_well_known_classes_stay_classes(load):
    X, y = load(return_X_y=True)
    assert Dataset(X, y).classes.tolist() == sorted(set(y.tolist()))


@pytest.fixture
def iris():
    return load_iris(return_X_y=True, as_frame=True)


def test_a_target_with_the_tables_index_is_matched_by_it(iris):
    X, y = iris
    labelled = read_labelled(X, y.sample(frac=1, random_state=0))
    assert labelled.y.tolist() == y.tolist()
    assert labelled.y.dtype == y.dtype
    assert labelled.notes == ["Matched y to the rows by its index, which is in another order."]


def test_a_target_without_the_tables_index_is_matched_by_position(iris):
    X, y = (part[::-3] for part in iris)
    for plain in (y.to_numpy(), y.tolist(), y.reset_index(drop=True), y.rename(str)):
        assert read_labelled(X, plain).y.tolist() == y.tolist()


@pytest.mark.parametrize("labels", [[1, 2, 5], [2, 1, 1]])
def test_indexes_that_pair_only_some_rows_are_refused(labels):
    with pytest.raises(InputError, match="do not pair the rows"):
        Dataset(pd.DataFrame({"x": [1, 2, 3]}, [1, 1, 2]), pd.Series(list("abc"), labels))


@pytest.mark.parametrize("recode", [int, "class {}".format, None])
@pytest.mark.parametrize("name", ["target", "outcome"])
def test_the_target_is_left_out_of_the_predictors(iris, name, recode):
    X, y = iris
    y = y.map(recode) if recode else y + np.linspace(0, 1, 150)
    labelled = read_labelled(X.assign(**{name: y}), y)
    assert labelled.table.names == tuple(X)
    assert labelled.notes == [f"Left out {name!r}: it is the target."]
    assert labelled.frame[name].isna().all()
    assert y.notna().all()


def test_a_column_that_fixes_the_target_may_be_honest_and_is_named(iris):
    X, y = iris
    for column, target in [(y.map("class {}".format), y), (X.sum(axis=1) * 2, X.sum(axis=1))]:
        labelled = read_labelled(X.assign(other=column), target)
        assert "other" in labelled.table.names
        assert "'other', though it is the target in other terms" in labelled.notes[0]


def test_a_rare_class_matches_a_rare_word_by_chance():
    assert not read_labelled(np.eye(50), np.eye(50)[0]).notes


@pytest.mark.parametrize("name", ["Id", "PassengerId", "Unnamed: 0", "index", "row_number", "No."])
def test_a_row_number_is_left_out_even_of_a_part_of_the_table(iris, name):
    X, y = iris
    X = X.assign(**{name: X.index + 1001})[::2]
    assert read_labelled(X, y[::2]).notes == [f"Left out {name!r}: it numbers the rows."]
    assert name in Dataset(X, y[::2], types={name: "numeric"}).table.names


def test_counts_and_measurements_are_no_row_numbers(iris):
    X, y = iris
    data = Dataset(X.assign(day=X.index, year=X.index + 1870, store_id=X.index % 7), y)
    assert data.n_columns == 7
    assert data.notes[0].startswith("Kept 'day', though it numbers the rows.")


def test_mfe_matches_a_series_by_its_index_and_a_list_by_position(iris):
    X, y = iris
    X = X.sample(frac=1, random_state=0)
    for target in (y, y[X.index].tolist()):
        _, (score,) = MFE(features="best_node", summary="mean").fit(X, target).extract()
        assert score == pytest.approx(2 / 3)
