import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

from metafeatures.learners import closeness, cross_validated_scores, learner_panel, make_learner
from metafeatures.learners.tuned import Logistic

PANEL = [(task, name) for task in ("classification", "regression") for name in learner_panel(task)]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_pipeline_that_is_scored_is_the_one_that_users_get(rng):
    X = pd.DataFrame(
        {"x": rng.normal(size=160), "town": rng.choice([*"abcdefghijklmnopqrst"], 160)}
    )
    y = X["x"] ** 2 + (X["town"] < "h") + rng.normal(size=160) / 3
    panel = {name: learner_panel("regression")[name] for name in ("svm", "boosting", "lasso")}
    scores = cross_validated_scores(X, y, panel, task="regression", n_splits=2)
    for name in panel:
        folds = KFold(2, shuffle=True, random_state=0)
        alone = cross_val_score(make_learner(name, "regression"), X, y, cv=folds, scoring=closeness)
        assert scores.loc[0, name] == pytest.approx(alone.mean())


@pytest.mark.parametrize(("task", "name"), PANEL)
def test_a_learner_takes_a_tiny_untidy_table_and_predicts_each_row_alone(task, name, rng):
    X = pd.DataFrame({"x": rng.normal(size=14), "same": 1.0, "kind": [*"ab", None] * 4 + [*"cd"]})
    X["label"] = [0.5, 1.5] * 6 + [2.5, None]  # One class has a single row.
    model = clone(make_learner(name, task, target="label")).fit(X)
    new = X.drop(columns="label")
    respond = model.predict_proba if is_classifier(model) else model.predict
    np.testing.assert_allclose(respond(new)[3:4], respond(new[3:4]), atol=1e-6)
    if task == "classification":
        assert model.classes_.tolist() == [0.5, 1.5, 2.5]
        np.testing.assert_allclose(respond(new).sum(axis=1), 1)


@pytest.mark.parametrize("name", ["boosting", "knn", "svm", "tree"])
def test_copies_of_rows_do_not_fool_scoring_or_tuning(name, rng):
    X, y = np.tile(rng.normal(size=(150, 4)), (3, 1)), np.tile(rng.normal(size=150), 3)
    learner = learner_panel("regression")[name]
    scores = cross_validated_scores(X, y, {name: learner}, task="regression", n_splits=2)
    assert 0.44 < scores.loc[0, name] < 0.51


def test_levels_beyond_the_indicators_still_count(rng):
    town = rng.integers(150, size=3000)
    X, y = pd.DataFrame({"town": pd.Categorical(town)}), rng.normal(size=150)[town]
    y += rng.normal(size=3000) / 3
    assert (
        make_learner("ridge", "regression").fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.8
    )


def test_boosting_runs_long_on_signal_and_stops_at_once_on_noise(rng):
    X = rng.normal(size=(600, 3))
    targets = rng.normal(size=600), X[:, 0] * X[:, 1]
    noise, signal = (learner_panel("regression")["boosting"].fit(X, y).rounds_ for y in targets)
    assert noise < 30 < 200 < signal


def test_the_logistic_penalty_is_as_strong_as_it_says(rng):
    X = rng.normal(size=(60, 2))
    y = X[:, 0] + rng.normal(size=60) > 0
    tenfold = LogisticRegression().fit(np.tile(X, (10, 1)), np.tile(y, 10))
    ours = Logistic(alpha=0.1).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), tenfold.predict_proba(X), atol=1e-3)
