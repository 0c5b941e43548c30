import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from metafeatures import InputError
from metafeatures.learners.cost_tree import LEAF, CostTree, grow_cost_tree


def problem(seed, n_rows=40):
    rng = np.random.default_rng(seed)
    X = rng.integers(6, size=(n_rows, 3)).astype(float)
    X[rng.random(X.shape) < [0, 0.2, 0.6]] = np.nan
    return X, rng.random((n_rows, 3)), rng.integers(4, size=n_rows), rng.integers(12, size=n_rows)


def least_cost_of_one_split(X, losses, groups, min_leaf):
    costs = [losses.sum(axis=0).min()]
    for column in X.T:
        for cut in np.unique(column[~np.isnan(column)]):
            for left in (column <= cut, ~(column > cut)):
                if min(len(set(groups[left])), len(set(groups[~left]))) >= min_leaf:
                    costs.append(losses[left].sum(axis=0).min() + losses[~left].sum(axis=0).min())
    return min(costs)


@pytest.mark.parametrize("seed", range(20))
def test_each_split_is_the_best_that_brute_force_finds(seed):
    X, losses, weights, groups = problem(seed)
    min_leaf = 1 + seed % 5
    tree = grow_cost_tree(X, losses, weights=weights, groups=groups, min_leaf=min_leaf)
    X, losses, groups = (part[weights > 0] for part in (X, losses * weights[:, None], groups))
    for depth in range(6):
        nodes = tree.leaves(X, depth)
        for node in set(nodes):
            rows, left = nodes == node, tree.left[node]
            assert tree.support[node] == len(set(groups[rows])) >= min_leaf
            assert tree.cost[node] == pytest.approx(losses[rows, tree.option[node]].sum())
            cost = tree.cost[node] if left == LEAF else tree.cost[left : left + 2].sum()
            best = least_cost_of_one_split(X[rows], losses[rows], groups[rows], min_leaf)
            assert cost == pytest.approx(best)


@pytest.mark.parametrize("seed", range(10))
def test_the_conditions_of_a_leaf_hold_for_just_its_rows(seed):
    X, losses, _, _ = problem(seed, 80)
    tree = grow_cost_tree(X, losses, min_leaf=2)
    for leaf, path in tree.paths():
        holds = [
            (X[:, f] > above) & (X[:, f] <= at_most) | np.isnan(X[:, f]) & or_undefined
            for f, above, at_most, or_undefined in path
        ]
        assert (np.all(holds, axis=0) == (tree.leaves(X) == leaf)).all()


def test_one_costly_mistake_outweighs_many_narrow_wins():
    assert grow_cost_tree([[0]] * 4, [[0, 1], [0, 1], [0, 1], [9, 0]]).predict([[0]]) == [1]


def test_an_option_that_is_best_everywhere_needs_no_split():
    X, losses, _, _ = problem(0, 500)
    tree = grow_cost_tree(X, losses + np.array([1, 0, 1]) + 1e6, min_leaf=1)
    assert tree.text("abc", "xyz") == "always: y (500)"


@pytest.mark.parametrize(
    ("limits", "n_leaves"),
    [
        ({}, 2),
        ({"max_depth": 0}, 1),
        ({"min_split": 5}, 1),
        ({"min_gain": 0.49}, 2),
        ({"min_gain": 0.51}, 1),
        ({"min_leaf": 3}, 1),
        ({"min_leaf": 2, "groups": list("aabc")}, 1),
    ],
)
def test_limits(limits, n_leaves):
    losses = [[1, 3], [1, 3], [3, 1], [3, 1]]  # 8 unsplit and 4 when split
    tree = grow_cost_tree([[1], [2], [3], [4]], losses, **{"min_leaf": 1, **limits})
    assert len(list(tree.paths())) == n_leaves
    assert tree.gains(2).tolist() == [4 * (n_leaves - 1), 0]


def test_text_merges_bounds_and_names_undefined_values():
    X, best = [[1], [2], [3], [np.nan], [np.inf]], [0, 1, 2, 3, 3]
    assert grow_cost_tree(X, 1 - np.eye(4)[best], min_leaf=1).text("x", "abcd").splitlines() == [
        "x <= 1.5: a (1)",
        "1.5 < x <= 2.5: b (1)",
        "x > 2.5: c (1)",
        "x is undefined: d (2)",
    ]
    tree = grow_cost_tree(X, 1 - np.eye(2)[[0, 1, 1, 0, 0]], min_leaf=1)
    assert tree.text("x", "ab") == "(x <= 1.5 or undefined): a (3)\nx > 1.5: b (2)"


@pytest.mark.parametrize(("low", "cut"), [(2015, "2015.5"), (1e9, "1000000000.5"), (299.5, "300")])
def test_text_keeps_the_digits_that_tell_large_values_apart(low, cut):
    tree = grow_cost_tree([[low], [low + 1]], [[0, 1], [1, 0]], min_leaf=1)
    assert tree.text("x", "ab") == f"x <= {cut}: a (1)\nx > {cut}: b (1)"


def test_a_nan_never_met_in_training_goes_with_most_of_the_weight():
    for weights, option in (([3, 1], 0), ([1, 3], 1)):
        tree = grow_cost_tree([[1], [2]], [[0, 1], [1, 0]], weights=weights, min_leaf=1)
        assert tree.predict([[np.nan]]) == [option]


def test_neighbouring_floats_are_told_apart():
    low = np.nextafter(1e9, 2e9)
    X = [[low], [np.nextafter(low, 2e9)]]
    assert grow_cost_tree(X, [[0, 1], [1, 0]], min_leaf=1).predict(X).tolist() == [0, 1]


def test_trees_survive_json_and_threads_and_leave_their_input_alone():
    X, losses, _, _ = problem(1, 200)
    X[0, 0] = np.inf
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: grow_cost_tree(X, losses), range(2))
    copy = CostTree.from_data(json.loads(json.dumps(one.to_data())))
    assert copy.to_data() == other.to_data()
    assert (copy.predict(X) == one.predict(X)).all()
    assert X[0, 0] == np.inf


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"losses": [[0, 1]]}, "a row for each"),
        ({"groups": [1]}, "a row for each"),
        ({"weights": [1, -1]}, "weights of 0 or more"),
        ({"weights": [0, 0]}, "not all 0"),
        ({"losses": [[0, np.nan], [1, 0]]}, "finite"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        grow_cost_tree(**{"X": [[1], [2]], "losses": [[0, 1], [1, 0]], **arguments})


def test_too_few_features_are_refused():
    tree = grow_cost_tree([[0, 1], [0, 2]], [[0, 1], [1, 0]], min_leaf=1)
    with pytest.raises(InputError, match="at least 2 features"):
        tree.predict([[1]])
