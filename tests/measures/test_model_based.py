import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from metafeatures import Dataset, InputError, extract
from metafeatures.extraction.trees import extract_from_tree
from metafeatures.shared import decision_tree

COLUMNS = {
    "continuous": lambda rng, n: rng.normal(size=(n, 5)),
    "tied": lambda rng, n: rng.integers(0, 4, (n, 6)) / 10,
    "indicators": lambda rng, n: 1.0 * (rng.random((n, 12)) < np.linspace(0, 1, 12)),
    "mixed": lambda rng, n: np.c_[rng.random((n, 3)) < 0.2, rng.normal(size=(n, 2)).round(1)],
    "wide": lambda rng, n: rng.normal(size=(n, 200)).round(1),
}


def vectors(X, y, **settings):
    return extract(X, y, measures="model-based", summaries=None, **settings)


def assert_same(ours, theirs):
    assert list(ours.index) == list(theirs.index)
    for name in ours.index:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-12, err_msg=name)


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("n_classes", [2, 3, 30])
def test_trees_are_scikit_learns(kind, n_classes):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        X = COLUMNS[kind](rng, rng.integers(20, 300))
        y = rng.integers(0, n_classes, len(X))
        data = Dataset(X, y, task="classification", seed=seed, keep_order=True)
        model = DecisionTreeClassifier(random_state=seed).fit(X, y)
        assert_same(vectors(data, None), extract_from_tree(model, summaries=None))


@pytest.mark.parametrize("kind", ["continuous", "tied", "indicators", "mixed"])
def test_regression_trees_split_as_scikit_learns(kind):
    # In small nodes several columns give one split, and scikit-learn's rounding picks among them.
    rng = np.random.default_rng(0)
    X = COLUMNS[kind](rng, 400)
    y = X @ rng.normal(size=X.shape[1]) + rng.normal(size=400)
    model = DecisionTreeRegressor(random_state=0).fit(X, y)
    ours, theirs = vectors(X, y), extract_from_tree(model, summaries=None)
    for name in ("tree_depth", "leaves_corrob"):
        np.testing.assert_array_equal(np.sort(ours[name]), np.sort(theirs[name]))
    np.testing.assert_allclose(ours["var_importance"], theirs["var_importance"], atol=0.02)
    assert "classification" in ours.attrs["reasons"]["leaves_per_class"]


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-9, 0), (1e60, 0)])
@pytest.mark.parametrize("tree_params", [None, {"max_depth": 4}])
def test_extreme_values_keep_their_splits(scale, offset, tree_params):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(150, 4)).round(3), rng.integers(0, 3, 150)
    params = {"model-based": {"tree_params": tree_params}}
    moved = vectors(Dataset(X * scale + offset, y, keep_order=True), None, params=params)
    assert_same(moved, vectors(Dataset(X, y, keep_order=True), None, params=params))


def test_a_target_near_1e9_keeps_its_splits():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(100, 3)), rng.integers(0, 500, 100) / 8
    near, far = (Dataset(X, y + offset, keep_order=True) for offset in (0, 1e9))
    assert_same(vectors(far, None), vectors(near, None))


@pytest.mark.parametrize(
    "arguments",
    [{"criterion": "entropy"}, {"max_leaf_nodes": 6}, {"class_weight": {"a": 5, "c": 2}}],
)
def test_tree_params_reach_scikit_learn(arguments):
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(120, 4)), rng.choice(["a", "b", "c"], 120)
    model = DecisionTreeClassifier(random_state=5, **arguments).fit(X, y)
    tree = decision_tree(Dataset(X, y, seed=5, keep_order=True), arguments)
    assert tree.depths.max() == model.get_depth()
    assert tree.leaf_sizes.tolist() == np.unique(model.apply(X), return_counts=True)[1].tolist()


def test_tree_params_work_for_regression():
    assert len(decision_tree(Dataset([1, 2, 3], [0.5, 1.5, 4]), {"max_depth": 1}).depths) == 3


@pytest.mark.parametrize("arguments", [{"depth": 3}, {"max_depth": -1}])
def test_bad_tree_params_are_refused(arguments):
    with pytest.raises(InputError, match="cannot fit a tree"):
        decision_tree(Dataset([1, 2], ["a", "b"]), arguments)


@pytest.mark.parametrize(("X", "y"), [([1], "a"), ([1, 2, 3], "aaa"), ([7, 7, 7], "abb")])
def test_a_tree_of_one_leaf(X, y):
    values = vectors(X, list(y))
    assert (values["leaves"], values["nodes"]) == (1, 0)
    assert values["leaves_per_class"].tolist() == [1]
    assert values["var_importance"].tolist() == [0]
    assert values.attrs["reasons"] == dict.fromkeys(
        ["leaves_homo", "nodes_per_level", "nodes_repeated"], "the tree has no split"
    )


def test_a_tree_as_deep_as_its_table_is_long():
    values = vectors(np.arange(1500), np.arange(1500) % 2)
    assert values["tree_depth"].max() == 1499
    assert not np.isinf(values["leaves_homo"]).any()


@pytest.mark.parametrize(
    ("model", "measures", "message"),
    [
        (LogisticRegression(), "leaves", "not LogisticRegression"),
        (DecisionTreeClassifier(), "leaves", "not fitted"),
        (DecisionTreeRegressor().fit([[0], [1]], [[0, 1], [1, 0]]), "leaves", "one target"),
        (DecisionTreeClassifier().fit([[0], [1]], [0, 1]), "nr_inst", "not nr_inst"),
    ],
)
def test_extract_from_tree_refuses_what_it_cannot_describe(model, measures, message):
    with pytest.raises(InputError, match=message):
        extract_from_tree(model, measures=measures)
