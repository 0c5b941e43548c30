import itertools

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics
from sklearn.datasets import load_iris, make_classification

import metafeatures as mf
from metafeatures import Dataset, InputError, Undefined
from metafeatures.catalogue.registry import load_measure


def value(name, data, **arguments):
    return load_measure(name)(data, **arguments)


@pytest.fixture(scope="module")
def table():
    """Large enough for several tasks, with 0/1 columns and a class of one row."""
    X, y = make_classification(
        900, 7, n_informative=4, n_classes=3, weights=[0.1, 0.2], random_state=0
    )
    y[5] = 3
    return np.hstack([X, X[:, :3] > 0]), y


@pytest.mark.parametrize(
    "metric", ["euclidean", "sqeuclidean", "cityblock", "chebyshev", "minkowski", "gower"]
)
def test_distance_indices_match_the_full_matrix(table, metric):
    X, y = table
    if metric == "gower":
        pairs = pdist(X / np.ptp(X, axis=0), "cityblock") / X.shape[1]
    else:
        pairs = pdist(X, metric)
    full, same = squareform(pairs), pdist(y[:, None]) == 0
    means = [full[y == a][:, y == b].mean() for a, b in itertools.combinations(range(4), 2)]
    expected = {
        "vdu": pairs[~same].min() / pairs[same].max(),
        "int": np.mean(means),
        "pb": np.corrcoef(pairs, same)[0, 1],
        "sil": metrics.silhouette_score(full, y, metric="precomputed"),
    }
    data = Dataset(X, y)
    assert {name: value(name, data, dist_metric=metric) for name in expected} == pytest.approx(
        expected
    )


def test_dunn_index_of_iris():
    assert value("vdu", Dataset(*load_iris(return_X_y=True))) == pytest.approx(0.05848, abs=1e-5)


def test_centroid_indices_and_sampled_silhouette_match_scikit_learn(table):
    data = Dataset(*table, keep_order=True, seed=4)
    assert value("ch", data) == pytest.approx(metrics.calinski_harabasz_score(*table))
    assert value("vdb", data) == pytest.approx(metrics.davies_bouldin_score(*table))
    sampled = metrics.silhouette_score(*table, sample_size=450, random_state=4)
    assert value("sil", data, sample_frac=0.5) == pytest.approx(sampled)


def test_small_classes(table):
    assert value("sc", Dataset(*table), size=100, normalize=True) == 0.5


def test_large_offsets_lose_nothing(table):
    X, y = np.round(table[0] * 64) / 64, table[1]
    near, far = (mf.extract(X + offset, y, measures="clustering") for offset in (0, 1e9))
    np.testing.assert_allclose(far, near, rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "X", "y", "reason"),
    [
        ("sil", [[1], [2]], "aa", "one class"),
        ("sil", [[1], [2]], "ab", "only one row"),
        ("pb", [[1], [2]], "ab", "only one row"),
        ("pb", np.eye(4), "aabb", "equally far"),
        ("vdu", [[1], [1], [2]], "aab", "coincide"),
        ("ch", [[0.1], [0.1], [0.1], [2]], "aaab", "coincide"),
        ("vdb", [[0.1], [0.7], [0.3], [0.5]], "aabb", "centroids"),
    ],
)
def test_undefined_values_say_why(name, X, y, reason):
    with pytest.raises(Undefined, match=reason):
        value(name, Dataset(X, list(y)))


@pytest.mark.parametrize(
    ("name", "argument", "setting", "message"),
    [
        ("int", "dist_metric", "euclidian", "Did you mean 'euclidean'"),
        ("sil", "sample_frac", 2, "sample_frac"),
        ("sc", "size", "big", "size"),
    ],
)
def test_bad_settings_are_refused(table, name, argument, setting, message):
    with pytest.raises(InputError, match=message):
        value(name, Dataset(*table), **{argument: setting})
