"""MARS, projection pursuit and support vector regression."""

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import check_estimator

from metafeatures.metabags import (
    MARSRegressor,
    ProjectionPursuitRegressor,
    SupportVectorRegressor,
    mars,
    pursuit,
)

MODELS = [MARSRegressor(), ProjectionPursuitRegressor(2, n_fits=1), SupportVectorRegressor()]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


def uniform(n_rows, n_columns=4, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (n_rows, n_columns))


@each_model
def test_scikit_learns_checks(model):
    check_estimator(model, on_skip=None)


@each_model
def test_units_and_offsets_change_nothing(model):
    X, y = make_friedman1(150, 5, random_state=0)
    plain = model.fit(X, y).predict(X)
    moved = model.fit(X * 100 + 1e9, y / 1000 + 1e6).predict(X * 100 + 1e9)
    assert (moved - 1e6) * 1000 == pytest.approx(plain, abs=0.02)


@each_model
def test_a_row_has_the_same_bits_in_any_batch(model):
    X, y = make_friedman1(100, 13, random_state=0)
    together = model.fit(X, y).predict(np.asfortranarray(X))
    assert together[:20].tolist() == [model.predict(row[None])[0] for row in X[:20]]


@each_model
@pytest.mark.filterwarnings("error")
def test_constants_and_repeated_columns(model):
    X = uniform(40)[:, [0, 0, 1]] * [1, 1, 0]
    assert model.fit(X, np.full(40, 0.1)).predict(X) == pytest.approx(0.1)
    assert model.fit(X, X[:, 0]).score(X, X[:, 0]) > 0.98
    assert np.ptp(model.fit(0 * X, X[:, 0]).predict(0 * X)) == 0


def test_mars_finds_the_hinges_and_no_others():
    X = np.random.default_rng(0).integers(10, size=(400, 4)).astype(float)
    y = 3 * np.maximum(0, X[:, 0] - 6) - np.maximum(0, 3 - X[:, 2])
    model = MARSRegressor().fit(X, y)
    assert model.predict([[12, 0, -1, 0], [6, 9, 3, 9]]) == pytest.approx([14, 0], abs=1e-6)
    assert {c: knots.round(6).tolist() for c, knots in model.knots_.items()} == {0: [6], 2: [3]}


@pytest.mark.parametrize("seed", range(3))
def test_each_pair_of_hinges_is_the_best_that_least_squares_finds(seed):
    X = scale(uniform(61, 3, seed))
    y = scale(np.sin(2 * X).sum(axis=1))

    def error(hinges):
        basis = np.column_stack([np.ones(61), *(hinge.of(X) for hinge in hinges)])
        return np.sum((y - basis @ np.linalg.lstsq(basis, y, rcond=1e-9)[0]) ** 2)

    pairs = [
        [mars.Hinge(column, knot, sign) for sign in (1, -1)]
        for column in range(3)
        for knot in np.sort(X[:, column])[:-1:10]
    ]
    expected = []
    for _ in range(3):
        expected += min(pairs, key=lambda pair: error(expected + pair))
    found = mars._add_hinges(X, y, max_terms=7, n_knots=6)
    assert error(found) == pytest.approx(error(expected))


def test_mars_prunes_noise():
    y = np.random.default_rng(1).normal(size=300)
    assert len(MARSRegressor().fit(uniform(300), y).hinges_) <= 5


def test_pursuit_fits_a_product_which_has_no_linear_trend():
    X, new = uniform(500, 6), uniform(500, 6, seed=1)
    model = ProjectionPursuitRegressor(n_fits=1).fit(X, X[:, 0] * X[:, 1])
    assert model.score(new, new[:, 0] * new[:, 1]) > 0.98


def test_pursuit_comes_near_the_noise_of_friedmans_problem():
    X, y = make_friedman1(1500, noise=1, random_state=0)  # Whose best possible R² is 0.96.
    assert ProjectionPursuitRegressor().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.94


def test_pursuit_is_constant_outside_its_range():
    X = uniform(100, 1)
    model = ProjectionPursuitRegressor().fit(X, X[:, 0] ** 3)
    assert model.predict([[5], [1e6]]) == pytest.approx([X.max() ** 3] * 2, abs=0.05)


def test_support_vectors_agree_with_scikit_learn():
    X, y = map(scale, make_friedman1(200, random_state=0))
    expected = SVR(C=3).fit(X, y).predict(X / 2)
    assert SupportVectorRegressor().fit(X, y).predict(X / 2) == pytest.approx(expected, abs=0.01)


def test_rows_beyond_the_sample_still_help():
    X, y = make_friedman1(3000, 5, noise=1, random_state=0)
    few, many = (SupportVectorRegressor(max_rows=150).fit(X[:n], y[:n]) for n in (150, 2000))
    assert len(many.dual_coef_) <= 150
    assert 1 - many.score(X[2000:], y[2000:]) < 0.7 * (1 - few.score(X[2000:], y[2000:]))
    assert many.fit(X, 0 * y).predict(X[:1]) == [0]


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_pursuit_starts_from_ridge_and_from_the_principal_hessian_direction(shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    straight, curved = pursuit._starts(X, y)
    assert straight == pytest.approx(Ridge(0.01 * len(y), fit_intercept=False).fit(X, y).coef_)
    leading = np.linalg.svd(X.T @ np.diag(y - y.mean()) @ X)[0][:, 0]
    assert abs(curved @ leading) == pytest.approx(1)
