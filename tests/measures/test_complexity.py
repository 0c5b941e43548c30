import itertools
import tracemalloc

import numpy as np
import pytest
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_classification
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

import metafeatures as mf
from metafeatures import Dataset, InputError, Undefined
from metafeatures.catalogue.registry import groups, load_measure
from metafeatures.shared.separability import svm

GROUPS = ["clustering", "concept", "complexity"]


def value(name, data, **arguments):
    return load_measure(name)(data, **arguments)


def make_table(kind, n_rows=330):
    X, y = make_classification(
        n_rows, 6, n_informative=4, n_redundant=0, n_classes=3, weights=[0.5, 0.3], random_state=1
    )
    noise = np.random.default_rng(0).random((n_rows, 70))
    return {
        "continuous": X,
        "tied": np.round(X[:, :4]).clip(-2, 2),
        "mixed": np.hstack([X[:, :3], noise < 0.05]),
        "one column": X[:, :1],
    }[kind], y


@pytest.fixture(params=["continuous", "tied", "mixed", "one column"])
def table(request):
    return make_table(request.param)


def unit(X):
    return (X - X.min(axis=0)) / np.ptp(X, axis=0)


def distances(points, rows, metric="gower", p=2):
    if metric == "gower":
        found = cdist(points, rows, "cityblock") / rows.shape[1]
    else:
        found = cdist(points, rows, metric, **({"p": p} if metric == "minkowski" else {}))
    return found.astype(np.float32).astype(float)


def to_others(X, **metric):
    return distances(unit(X), unit(X), **metric) + np.diag(np.full(len(X), np.inf))


def synthetic(X, y, generator):
    points = []
    for label in np.unique(y):
        rows = X[y == label]
        u, v = (rows[generator.choice(len(rows), len(rows))] for _ in range(2))
        points.append(u + generator.random_sample((len(rows), 1)) * (v - u))
    return np.vstack(points), np.sort(y)


def pairs(X, y):
    for a, b in itertools.combinations(np.unique(y), 2):
        rows = (y == a) | (y == b)
        yield X[rows], y[rows] == a


METRICS = [{}, {"metric": "minkowski", "p": 3}, {"metric": "euclidean"}, {"metric": "chebyshev"}]


@pytest.mark.parametrize("metric", METRICS)
def test_neighbour_measures_match_the_full_matrix(table, metric):
    X, y = table
    data, D, same = Dataset(X, y, keep_order=True), to_others(X, **metric), y[:, None] == y
    friend, enemy = np.where(same, D, np.inf).min(axis=1), np.where(same, np.inf, D).min(axis=1)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(value("n2", data, **metric), friend / (friend + enemy), 1e-6)
    np.testing.assert_array_equal(value("n3", data, **metric), y[D.argmin(axis=1)] != y)
    np.fill_diagonal(D, 0)
    assert value("lsc", data, **metric) == pytest.approx(1 - (enemy[:, None] > D).mean())


def test_n1_matches_kruskal_with_ties_in_row_order(table):
    X, y = table
    first, second = np.triu_indices(len(y), 1)
    forest, border = DisjointSet(range(len(y))), set()
    order = np.argsort(to_others(X)[first, second], kind="stable")
    for i, j in zip(first[order].tolist(), second[order].tolist(), strict=True):
        if forest.merge(i, j) and y[i] != y[j]:
            border |= {i, j}
    assert value("n1", Dataset(X, y, keep_order=True)) == len(border) / len(y)


def test_repeated_rows_are_linked():
    data = Dataset([[0]] * 4 + [[1]] * 4, list("aaaabbbb"), keep_order=True)
    assert value("n1", data) == 0.25
    assert value("density", data, radius_frac=3) == 1 - 12 / 28


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("k", [1, 4])
def test_n4_uses_true_distances_to_points_on_segments(table, metric, k):
    X, y = table
    points, labels = synthetic(unit(X), y, np.random.RandomState(7))
    nearest = np.argsort(distances(points, unit(X), **metric), kind="stable")[:, :k]
    expected = labels != [np.bincount(votes).argmax() for votes in y[nearest]]
    found = value("n4", Dataset(X, y, keep_order=True, seed=7), n_neighbors=k, **metric)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize(("radius_frac", "k"), [(0.15, 50), (3, 3), (1000, 329)])
def test_graph_measures_match_the_adjacency_matrix(table, radius_frac, k):
    X, y = table
    A = np.zeros((len(y), len(y)))
    np.put_along_axis(A, np.argsort(to_others(X), kind="stable")[:, :k], 1, axis=1)
    A = np.maximum(A, A.T) * (y[:, None] == y)
    degrees, (values, vectors) = A.sum(axis=0), np.linalg.eigh(A)
    top = vectors[:, values > values[-1] - 1e-9]
    scores = top @ top.sum(axis=0)
    expected = {
        "density": 1 - A.sum() / (330 * 329),
        "cls_coef": 1 - np.trace(A @ A @ A) / (degrees @ (degrees - 1)),
        "hubs": 1 - scores / scores.max(),
    }
    data = Dataset(X, y, keep_order=True)
    for name, truth in expected.items():
        assert value(name, data, radius_frac=radius_frac) == pytest.approx(truth, abs=1e-7)


def test_components_that_tie_share_the_hubs():
    data = Dataset([[0], [1], [3], [20], [21], [23]], list("aaabbb"))
    assert value("hubs", data) == pytest.approx([1 - 0.5**0.5, 0, 1 - 0.5**0.5] * 2)


def test_hubs_of_a_long_chain_follow_a_sine():
    places = np.arange(1, 402)
    found = value("hubs", Dataset(places**2.0, np.zeros(401)), radius_frac=1)
    assert found == pytest.approx(1 - np.sin(np.pi * places / 402), abs=1e-6)


@pytest.mark.parametrize("by", ["mass", "radius"])
@pytest.mark.parametrize("reference", ["center", "whole"])
def test_t1_matches_its_definition(table, by, reference):
    X, y = table
    D = distances(unit(X), unit(X))
    enemy = np.where(y[:, None] == y, np.inf, D).argmin(axis=1)

    def radius(i):
        return D[i, enemy[i]] / 2 if enemy[enemy[i]] == i else D[i, enemy[i]] - radius(enemy[i])

    radii = np.array([radius(i) for i in range(len(y))])
    # On a line, spheres touch from inside, and that must count however it rounds.
    covers = (
        radii[:, None] - radii * (reference == "whole") >= D - 1e-6 * D[range(len(y)), enemy, None]
    )
    alive = np.ones(len(y), bool)
    for i in np.lexsort([-radii, -covers.sum(axis=1) * (by == "mass")]):
        if alive[i]:
            alive[covers[i]] = False
            alive[i] = True
    data = Dataset(X, y, keep_order=True)
    found = value("t1", data, agglomeration_metric=by, agglomeration_reference=reference)
    assert found == pytest.approx(alive.mean())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("seed", "max_iter"), [(0, 100_000), (11, 100_000), (3, 4)])
@pytest.mark.parametrize("min_sparse_columns", [1, 1000])
def test_linear_measures_match_scikit_learn(table, seed, max_iter, min_sparse_columns, monkeypatch):
    monkeypatch.setattr(svm, "MIN_SPARSE_COLUMNS", min_sparse_columns)
    expected = []
    for number, (X, y) in enumerate(pairs(*table), start=1):
        X = scale(X)
        model = LinearSVC(loss="hinge", C=2, tol=0.01, max_iter=max_iter, random_state=seed)
        wrong = model.fit(X, y).predict(X) != y
        error = np.abs(model.decision_function(X))[wrong].sum() / len(y)
        points, is_second = synthetic(X, ~y, np.random.RandomState(seed + number))
        expected.append([error / (1 + error), wrong.mean(), model.score(points, is_second)])
    data = Dataset(*table, keep_order=True, seed=seed)
    found = [value(name, data, max_iter=max_iter) for name in ("l1", "l2", "l3")]
    np.testing.assert_allclose(np.transpose(found), expected, atol=1e-6)


def test_l3_is_zero_for_parallel_lines():
    steps = np.linspace(0, 10, 40)
    X = np.vstack([np.c_[steps, steps], np.c_[steps, steps + 1]])
    assert value("l3", Dataset(X, np.repeat([0, 1], 40))) == [0]


@pytest.mark.parametrize("kind", ["full rank", "collinear", "gap off the span", "wide"])
def test_f1v_matches_the_pseudo_inverse(kind):
    X, y = make_table("continuous", 60)
    extra = {
        "full rank": X[:, :0],
        "collinear": np.c_[X[:, 0] > 0, X[:, 0] <= 0, np.ones(60)],
        "gap off the span": np.c_[3 * X[:, 0] + y, y],
        "wide": np.random.default_rng(0).normal(size=(60, 80)),
    }
    X, expected = np.hstack([X, extra[kind]]), []
    for rows, first in pairs(X, y):
        W = sum(side.mean() * np.cov(rows[side].T) for side in (first, ~first))
        gap = rows[first].mean(axis=0) - rows[~first].mean(axis=0)
        expected.append(1 / (1 + gap @ np.linalg.pinv(W, 1e-12) @ gap))
    assert value("f1v", Dataset(X, y)) == pytest.approx(expected)


def test_f1v_of_iris_in_any_units():
    X, y = load_iris(return_X_y=True)
    found = value("f1v", Dataset(X * [1e9, 1e-9, 1, 1], y, keep_order=True))
    assert found == pytest.approx([0.009594, 0.005097, 0.065708], abs=1e-6)


def test_overlap_measures_match_their_definitions(table):
    def inside(X, y):
        sides = X[y], X[~y]
        low = np.max([side.min(axis=0, initial=np.inf) for side in sides], axis=0)
        high = np.min([side.max(axis=0, initial=-np.inf) for side in sides], axis=0)
        return (low <= X) & (high >= X)

    f3, f4 = [], []
    for X, y in pairs(*table):
        f3.append(inside(X, y).mean(axis=0).min())
        n_rows = len(y)
        while X.size:
            column = inside(X, y).sum(axis=0).argmin()
            kept = inside(X, y)[:, column]
            X, y = np.delete(X, column, axis=1)[kept], y[kept]
        f4.append(len(y) / n_rows)
    assert value("f3", Dataset(*table)) == pytest.approx(f3)
    assert value("f4", Dataset(*table)) == pytest.approx(f4)


def test_f2_skips_a_constant_column():
    assert value("f2", Dataset([[0, 7], [2, 7], [1, 7], [4, 7]], list("aabb"))) == [0.25]


@pytest.mark.parametrize("share", [0.5, 0.95, 2])
def test_components_match_scikit_learn(share):
    X, _ = make_table("mixed")
    n_components = PCA(share).fit(X).n_components_
    assert value("t3", Dataset(X), tx_n_components=share) == n_components / len(X)
    assert value("t4", Dataset(X), tx_n_components=share) == n_components / X.shape[1]


def test_values_depend_on_neither_threads_nor_row_order_nor_other_measures():
    X, y = make_table("tied", 4000)
    expected = mf.extract(X, y, measures=GROUPS, n_jobs=1)
    assert mf.extract(X[::-1], y[::-1], measures=GROUPS, n_jobs=3).equals(expected)
    assert mf.extract(X, y, measures=["lsc"])["lsc"] == expected["lsc"]


def test_no_matrix_of_distances_is_held():
    mf.extract(*make_table("tied"), measures=GROUPS)  # Compiling takes memory of its own.
    X, y = make_table("continuous", 3000)
    tracemalloc.start()
    mf.extract(X, y, measures=GROUPS, n_jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000**2 * 2


def test_large_offsets_lose_nothing():
    X, y = make_table("tied")
    for name in groups()["complexity"]:
        near, far = (value(name, Dataset(X + shift, y, keep_order=True)) for shift in (0, 1e9))
        np.testing.assert_allclose(far, near, rtol=1e-9, err_msg=name)


AWKWARD = {
    "one row": ([[1.0]], "a"),
    "one class": ([[1], [2], [4]], "aaa"),
    "a class for each row": ([[1], [2], [4]], "abc"),
    "constant": (np.ones((6, 2)), "aaabbb"),
    "constant in each class": ([[0], [0], [1], [1]], "aabb"),
    "gaps": ([[1, None, "u"], [None, None, "v"], [3, None, None], [5, None, "u"]], "abab"),
    "wide": (np.random.default_rng(0).normal(size=(5, 40)), "aabbc"),
    "minute": (np.arange(12).reshape(6, 2) * 1e-200, "ababab"),
    "tiny": (np.arange(12).reshape(6, 2) * 1e-9, "ababab"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_tables_give_a_value_in_range_or_a_reason(kind):
    X, y = AWKWARD[kind]
    data = Dataset(X, list(y))
    for name in itertools.chain.from_iterable(groups()[group] for group in GROUPS):
        measure = load_measure(name)
        try:
            found = np.atleast_1d(measure(data))
        except Undefined:
            continue
        found = found[~np.isnan(found)] if measure.is_vector else found
        assert np.isfinite(found).all(), name
        assert (found.clip(*measure.range) == found).all(), name


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("n1", {"metric": "cosine"}, "Unknown metric"),
        ("n2", {"metric": "minkowski", "p": 0}, "order p"),
        ("n4", {"n_neighbors": 0}, "n_neighbors"),
        ("hubs", {"radius_frac": 0}, "radius_frac"),
        ("l1", {"max_iter": 0}, "max_iter"),
        ("t1", {"agglomeration_metric": "size"}, "mass or radius"),
        ("t1", {"agglomeration_reference": "edge"}, "center or whole"),
        ("t3", {"tx_n_components": 1.5}, "tx_n_components"),
    ],
)
def test_bad_settings_are_refused(name, arguments, message):
    with pytest.raises(InputError, match=message):
        value(name, Dataset(*make_table("tied")), **arguments)
