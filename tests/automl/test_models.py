"""The built-in learners and preprocessing."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.multiclass import OutputCodeClassifier
from sklearn.svm import LinearSVC

from metafeatures.automl.learners import DEFAULT_LEARNERS
from metafeatures.automl.models.base import EarlyStopping, Estimator, Fitting
from metafeatures.automl.models.boosting import Boosting
from metafeatures.automl.models.classic import Forest
from metafeatures.automl.models.gaussian_process import GaussianProcess, evidence
from metafeatures.automl.preprocessing import (
    CHOICES,
    HistogramImputer,
    LevelSampler,
    Preprocessor,
    built_in_steps,
    fit_steps,
)
from metafeatures.automl.problem import VaryingColumns

X = np.random.default_rng(0).normal(size=(300, 3))


@pytest.mark.parametrize("name", DEFAULT_LEARNERS)
@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_each_learner_finds_a_plain_signal_though_a_class_is_unseen(name, n_classes):
    y = np.digitize(X[:, 0], [0] if n_classes == 2 else [-0.5, 0.5]) if n_classes else 5 * X[:, 0]
    classes = np.arange(n_classes) if n_classes else None
    fitting = Fitting(X[:200], y[:200], classes, validation=(X[200:250], y[200:250]))
    small = {"forest": {"n_estimators": 10}, "network": {"rounds": 40, "width": 64}}.get(name, {})
    response = DEFAULT_LEARNERS[name].build(**small).fit(fitting).respond(X[250:])
    assert response.shape == (50, n_classes or 1)
    if n_classes:
        assert response.sum(axis=1) == pytest.approx(1, abs=1e-5)
        assert np.mean(response.argmax(axis=1) == y[250:]) > 0.8
    else:
        assert np.mean((response[:, 0] - y[250:]) ** 2) < 0.15 * y.var()


@pytest.mark.parametrize("smoothness", [0.5, 1.5, 2.5])
def test_the_evidence_is_scikit_learns_and_its_gradient_is_right(smoothness):
    points, targets = X[:30], np.sin(X[:30, :2])

    def loss(logs):
        return evidence(points * np.exp(logs[:3]), targets, np.exp(logs[3]), smoothness)[0]

    value, by_scale, by_noise = evidence(points, targets, 0.1, smoothness)
    numeric = approx_fprime(np.array([0, 0, 0, np.log(0.1)]), loss, 1e-6)
    assert [*by_scale, by_noise] == pytest.approx(numeric, rel=1e-3, abs=1e-3)

    kernel = Matern(np.sqrt(2 * smoothness), nu=smoothness)
    variance = np.mean(targets * np.linalg.solve(kernel(points) + 0.1 * np.eye(30), targets))
    peer = GaussianProcessRegressor(variance * kernel, alpha=0.1 * variance, optimizer=None)
    expected = -peer.fit(points, targets).log_marginal_likelihood()
    assert value + targets.size * (1 + np.log(2 * np.pi)) / 2 == pytest.approx(expected)


def test_the_gaussian_process_finds_the_column_that_matters():
    scales = GaussianProcess().fit(Fitting(X, np.sin(2 * X[:, 1]), None)).scales
    assert scales[1] > 10 * max(scales[0], scales[2])


def test_early_stopping_waits_its_patience_and_names_the_best_round():
    stopping, losses = EarlyStopping(Fitting(X, X, None), 100, patience=2), [5, 3, 4, 2, 2, 6, 0]
    assert [stopping.improves(losses[n - 1]) for n in stopping] == [1, 1, 0, 1, 0, 0]
    assert stopping.best_round == 4


def test_learners_make_do_when_time_is_up():
    late = Fitting(X, X[:, 0], None, deadline=0)
    assert Boosting().fit(late).learned["rounds"] == 1
    assert Forest().fit(late).learned["n_estimators"] == 4
    assert np.isfinite(GaussianProcess().fit(late).respond(X)).all()


def test_a_classifier_without_scores_gives_all_to_its_choice():
    classes, y = np.array(["a", "b", "c"]), 2 * (X[:, 0] > 0)
    model = Estimator(OutputCodeClassifier(LinearSVC(), code_size=5)).fit(Fitting(X, y, classes))
    assert model.respond([[-3, 0, 0], [3, 0, 0]]).tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    "settings",
    [{name: choice} for name in ("imputation", "scaling", "new_levels") for choice in CHOICES[name]]
    + [{"encoding": name} for name in ("native", "impact", "one_hot", "target")]
    + [{"pca": 0.9, "imputation": "none", "scaling": "none"}],
    ids=str,
)
def test_a_rows_preprocessing_does_not_depend_on_the_rows_beside_it(orchard, settings):
    raw, y = orchard[0], orchard[1].to_numpy()
    typing = VaryingColumns(raw, None)
    table = typing.read(raw)
    steps, matrix, _ = fit_steps(built_in_steps(settings, table, y, "classification", 0), table, y)
    assert np.isnan(matrix).any() == (settings == {"imputation": "none"})
    new, transform = raw[:9].assign(soil="peat", age=np.nan), Preprocessor("", steps).transform
    together, alone = (transform(typing.read(rows)) for rows in (new, new[4:5]))
    np.testing.assert_allclose(together[4:5], alone, atol=1e-9)


def test_gaps_and_new_levels_are_drawn_as_often_as_in_training():
    known = pd.DataFrame({"x": [0.0] * 75 + [100.0] * 25, "row": 0.0})
    new = pd.DataFrame({"x": np.nan, "row": np.arange(2000.0)})
    filled = HistogramImputer().fit(known).transform(new)[:, 0]
    assert [np.mean(filled < 20), np.mean(filled > 80)] == pytest.approx([0.75, 0.25], abs=0.04)
    levels = LevelSampler().fit(known.astype(str)).transform(new.astype(str))["x"]
    assert np.mean(levels == "0.0") == pytest.approx(0.75, abs=0.04)


def test_an_ordered_category_keeps_its_order():
    sizes = pd.Categorical(["large", "small", "medium"], ["small", "medium", "large"], ordered=True)
    frame = pd.DataFrame({"size": sizes})
    table, y = VaryingColumns(frame, None).read(frame), np.zeros(3)
    steps = built_in_steps({"encoding": "ordinal"}, table, y, "regression", 0)
    assert list(fit_steps(steps, table, y)[1][:, 0].argsort()) == [1, 2, 0]
