import sys
from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from metafeatures import Dataset, InputError, extract
from metafeatures.shared import make_folds, nearest_neighbour
from metafeatures.shared.landmarks import gaussian
from metafeatures.shared.landmarks.pseudo_inverse import divide

COLUMNS = {
    "continuous": lambda rng: rng.normal(size=(700, 7)) * np.logspace(-1, 2, 7),
    "tied": lambda rng: rng.integers(0, 6, (400, 3)) / 10,
    "repeated": lambda rng: rng.integers(0, 2, (900, 5)) * 1.0,
    "one-hot": lambda rng: np.eye(4)[rng.integers(0, 4, (300, 5))].reshape(300, -1),
    "wide": lambda rng: rng.normal(size=(50, 80)),
}
SCORES = {
    "accuracy": metrics.accuracy_score,
    "balanced-accuracy": metrics.balanced_accuracy_score,
    "f1": partial(metrics.f1_score, average="weighted"),
    "kappa": metrics.cohen_kappa_score,
}
gnu_ties = pytest.mark.skipif(
    sys.platform != "linux", reason="scikit-learn's ties depend on its C++ library"
)


def table(kind, seed=0):
    rng = np.random.default_rng(seed)
    X = COLUMNS[kind](rng)
    signal = X[:, 0] / X[:, 0].std() + rng.normal(size=len(X))
    return X, np.digitize(signal, np.quantile(signal, [0.5, 0.8])), signal


def landmarks(X, y, seed=0, measures="landmarking", n_jobs=1, **params):
    data = Dataset(X, y, seed=seed, keep_order=True, n_jobs=n_jobs)
    return extract(data, measures=measures, summaries=None, params={"landmarking": params})


def peers(X, y, train, seed):
    """Each landmarker's scikit-learn model, with the columns that it sees."""
    tree = partial(DecisionTreeClassifier, random_state=seed)
    ranking = tree().fit(X[train], y[train]).feature_importances_.argsort(kind="stable")
    return {
        "best_node": (tree(max_depth=1), X),
        "random_node": (tree(max_depth=1), X[:, [np.random.RandomState(seed).randint(X.shape[1])]]),
        "worst_node": (tree(max_depth=1), X[:, ranking[:1]]),
        "elite_nn": (KNeighborsClassifier(1), X[:, ranking[-1:]]),
        "one_nn": (KNeighborsClassifier(1, algorithm="kd_tree"), X),
        "naive_bayes": (GaussianNB(), X),
    }


@gnu_ties
@pytest.mark.parametrize(("kind", "score"), list(zip(COLUMNS, [*SCORES, "accuracy"], strict=True)))
@pytest.mark.parametrize("shuffle", [False, True])
def test_scores_are_scikit_learns(kind, score, shuffle):
    X, y, _ = table(kind, seed=int(shuffle))
    ours = landmarks(X, y, seed=3, score=score, num_cv_folds=4, shuffle_cv_folds=shuffle)
    splitter = StratifiedKFold(4, shuffle=shuffle, random_state=3 if shuffle else None)
    for fold, (train, test) in enumerate(splitter.split(X, y)):
        for name, (model, seen) in peers(X, y, train, 3).items():
            predicted = model.fit(seen[train], y[train]).predict(seen[test])
            assert ours[name][fold] == pytest.approx(SCORES[score](y[test], predicted)), name


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("stacked_cells", [0, 10**9])
def test_the_discriminant_is_scikit_learns(kind, stacked_cells, monkeypatch):
    # Releases divide the covariance differently, which matters only for unequal classes.
    monkeypatch.setattr(gaussian, "MAX_STACKED_CELLS", stacked_cells)
    X, _, signal = table(kind)
    y = signal.argsort().argsort() * 5 // len(X)
    expected = [
        LinearDiscriminantAnalysis().fit(X[train], y[train]).score(X[test], y[test])
        for train, test in StratifiedKFold(10).split(X, y)
    ]
    assert landmarks(X, y, measures="linear_discr").iloc[0] == pytest.approx(expected)


def test_auc_ranks_by_probability():
    X, y, _ = table("continuous")
    y = np.minimum(y, 1)
    ours = landmarks(X, y, score="auc", num_cv_folds=3)
    for fold, (train, test) in enumerate(StratifiedKFold(3).split(X, y)):
        models = peers(X, y, train, 0) | {"linear_discr": (LinearDiscriminantAnalysis(), X)}
        for name, (model, seen) in models.items():
            chances = model.fit(seen[train], y[train]).predict_proba(seen[test])[:, 1]
            assert ours[name][fold] == pytest.approx(metrics.roc_auc_score(y[test], chances)), name


def test_subsampling_takes_rows_in_drawn_order():
    X, y, _ = table("tied")
    rows = np.random.RandomState(4).choice(400, 240, replace=False)
    ours, direct = landmarks(X, y, 4, lm_sample_frac=0.6), landmarks(X[rows], y[rows], 4)
    for name in ours.index:
        np.testing.assert_array_equal(ours[name], direct[name])


@gnu_ties
@pytest.mark.parametrize("kind", ["continuous", "tied", "one-hot"])
def test_regression_scores_are_bounded_r2(kind):
    X, _, y = table(kind)
    ours = landmarks(X, y, num_cv_folds=3)
    models = {
        "best_node": DecisionTreeRegressor(max_depth=1),
        "one_nn": KNeighborsRegressor(1, algorithm="kd_tree"),
        "linear_regr": LinearRegression(),
    }
    for fold, (train, test) in enumerate(KFold(3).split(X)):
        for name, model in models.items():
            error = np.sum((model.fit(X[train], y[train]).predict(X[test]) - y[test]) ** 2)
            r2 = 1 - error / np.sum((y[train].mean() - y[test]) ** 2)
            assert ours[name][fold] == pytest.approx(r2 / (2 - r2)), name


def test_neighbours_are_exact_where_single_precision_is_blind():
    rng = np.random.default_rng(5)
    X = rng.normal(size=(600, 6)) * 1e-3 + rng.integers(0, 2, (600, 1)) * 1e6
    folds = make_folds(Dataset(X, np.arange(600) + 0.5, keep_order=True), 5, True, 1.0)
    distances = np.where(folds.of_row == folds.of_row[:, None], np.inf, cdist(X, X))
    np.testing.assert_array_equal(nearest_neighbour(folds).values, distances.argmin(axis=1) + 0.5)


@pytest.mark.parametrize(("scale", "offset"), [(1, 2.0**30), (2.0**-40, 0)])
@pytest.mark.parametrize("target", [1, 2])
def test_extreme_values_change_nothing(scale, offset, target):
    X, y = (table("continuous")[0] * 1024).round() / 2**16, table("continuous")[target]
    moved, plain = landmarks(X * scale + offset, y), landmarks(X, y)
    for name in plain.index:
        np.testing.assert_allclose(moved[name], plain[name], err_msg=name)


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr("metafeatures.shared.landmarks.folds.MIN_CELLS_FOR_THREADS", 0)
    X, y, _ = table("one-hot")
    X, y = np.tile(X, (2, 1)), np.r_[y, y[::-1]]
    one, two = landmarks(X, y), landmarks(X, y, n_jobs=2)
    for name in one.index:
        np.testing.assert_array_equal(one[name], two[name])


@pytest.mark.parametrize("score", [*SCORES, "auc"])
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.ones((30, 6)), np.arange(30) % 2),
        (np.arange(30), np.zeros(30)),
        (np.arange(30), np.arange(30) == 0),
        (np.arange(30) % 2, np.arange(30) % 2),
        (np.full((30, 2), np.nan), np.arange(30) / 7),
        ([[None, "a"], [1, "b"], [2, None]] * 10, np.arange(30) % 2),
        (np.arange(400), np.arange(400).clip(100).astype(str)),
    ],
)
def test_awkward_tables_give_scores_or_reasons(X, y, score):
    values = landmarks(X, y, score=score)
    for name, scores in values.items():
        assert np.all(np.abs(scores) <= 1) or name in values.attrs["reasons"]
        assert not np.any(np.abs(scores) > 1)


@pytest.mark.parametrize(
    ("X", "y", "name", "reason"),
    [
        (range(9), [0, 1, 1] * 3, "one_nn", "fewer rows than the 10 folds"),
        (range(12), [0, 1] * 6, "best_node", "every class has fewer rows"),
        (np.arange(20) * 1e300, [0, 1] * 10, "linear_discr", "too large to square"),
        ([3] * 20, [0, 1] * 10, "naive_bayes", "every column is constant"),
        ([0.1, 0.7] * 10, [0, 1] * 10, "linear_discr", "no column varies within a class"),
    ],
)
def test_reasons(X, y, name, reason):
    assert reason in landmarks(list(X), y).attrs["reasons"][name]


@pytest.mark.parametrize(
    "params", [{"score": "acuracy"}, {"num_cv_folds": 1}, {"lm_sample_frac": 0.2}]
)
def test_bad_hyperparameters_are_refused(params):
    with pytest.raises(InputError, match=next(iter(params))):
        landmarks(*table("tied")[:2], **params)


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_are_exact_where_most_blocks_are_passed_over(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1500, 6)) * [1000, 30, 1, 1, 1, 1] + 500 * (rng.random((1500, 6)) < 0.01)
    folds = make_folds(Dataset(X, np.arange(1500.5, 3000), keep_order=True), 10, True, 1.0)
    distances = np.where(folds.of_row[:, None] == folds.of_row, np.inf, cdist(X, X))
    assert (nearest_neighbour(folds).values - 1500.5).tolist() == distances.argmin(axis=1).tolist()


@pytest.mark.parametrize("score", ["accuracy", "auc"])
def test_blocks_of_rows_change_no_score(score, monkeypatch):
    X, y, _ = table("continuous")
    whole = landmarks(X, y, measures="naive_bayes,linear_discr", score=score)
    monkeypatch.setattr(gaussian, "CELLS_PER_BLOCK", 300)
    monkeypatch.setattr(gaussian, "MIN_BLOCK_PLACES", 1)
    in_blocks = landmarks(X, y, measures="naive_bayes,linear_discr", score=score)
    np.testing.assert_allclose(in_blocks.tolist(), whole.tolist())


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("size", [5, 40])
def test_dividing_by_products_drops_just_the_small_eigenvalues(size, power):
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(size, size)))[0]
    usual = rng.uniform(0.1, 2, size - 2)
    spectra = np.array([[*usual, *last] for last in ([1, 1], [0, 0], [1e-10, 0])] + [[0] * size])
    vectors = rng.normal(size=(len(spectra), 3, size))
    expected = vectors @ axes / np.where(spectra > 1e-8, spectra, np.inf)[:, None] ** power @ axes.T
    found = divide(vectors, axes * spectra[:, None] @ axes.T, power)
    np.testing.assert_allclose(found, expected, atol=1e-10)
