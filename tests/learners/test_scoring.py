import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from metafeatures.errors import InputError
from metafeatures.learners import (
    auc,
    closeness,
    cross_validated_scores,
    learner_panel,
    make_learner,
    with_preprocessing,
)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_auc_is_scikit_learns_with_ties(n_classes):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.choice(list("dcba")[:n_classes], 200)
    tree = DecisionTreeClassifier(max_depth=3).fit(X, y)
    probabilities = tree.predict_proba(X)[:, 1 if n_classes == 2 else slice(None)]
    assert auc(tree, X, y) == pytest.approx(roc_auc_score(y, probabilities, multi_class="ovr"))


def test_auc_takes_margins_where_there_are_no_probabilities(untidy):
    X, y = untidy[1][:, None], untidy[0]["colour"].isin(["red"])
    svm = SVC().fit(X, y)
    assert auc(svm, X, y) == pytest.approx(roc_auc_score(y, svm.decision_function(X)))


@pytest.mark.parametrize(
    ("guess", "y", "expected"),
    [(0, [-3, 3], 0.5), (4, [-3, 3], 3 / 8), (1e30, [-3, 3], 0), (2, [2, 2], 1), (1, [2, 2], 0)],
)
def test_closeness_by_hand(guess, y, expected):
    model = DummyRegressor(strategy="constant", constant=guess).fit([[0], [0]], y)
    assert closeness(model, [[0], [0]], y) == pytest.approx(expected)


def test_scores_equal_cross_validating_each_whole_pipeline(untidy):
    X, signal = untidy
    y = np.where(signal > 1, "high", "low")
    learners = {"linear": LogisticRegression(), "tree": DecisionTreeClassifier(random_state=0)}
    scores = cross_validated_scores(
        X, y, learners, task="classification", scoring="balanced_accuracy", n_repeats=2, seed=5
    )
    folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=5)
    for name, learner in learners.items():
        by_fold = cross_val_score(
            with_preprocessing(learner, seed=5), X, y, cv=folds, scoring="balanced_accuracy"
        )
        np.testing.assert_allclose(scores[name], by_fold.reshape(2, 4).mean(axis=1))


@pytest.mark.parametrize(("task", "floor"), [("classification", 0.8), ("regression", 0.53)])
def test_every_learner_learns_from_a_raw_table(untidy, task, floor):
    X, signal = untidy
    y = np.where(signal > 1, "high", "low") if task == "classification" else 1e6 + signal / 1e3
    y = [None, *y[1:]]
    scores = cross_validated_scores(X, y, learner_panel(task), task=task, n_repeats=1)
    assert scores.shape == (1, 10)
    assert scores.to_numpy().min() > floor


def test_a_ready_learner_takes_the_raw_table(untidy):
    X, y = untidy
    forest = make_learner("random_forest", "regression").fit(X[:100], y[:100])
    assert forest.score(X[100:], y[100:]) > 0.6


def test_bad_requests_are_named():
    with pytest.raises(InputError, match="Did you mean 'boosting'"):
        make_learner("bosting", "regression")
    with pytest.raises(InputError, match="Unknown task 'unsupervised'"):
        learner_panel("unsupervised")
    with pytest.raises(InputError, match="Unknown task 'clasification'"):
        cross_validated_scores([[1]], [1], {}, task="clasification")
    with pytest.raises(InputError, match="Did you mean 'accuracy'"):
        cross_validated_scores([[1]], [1], {}, task="classification", scoring="acuracy")
    with pytest.raises(InputError, match="1 rows, but y has 2"):
        cross_validated_scores([[1]], [1, 2], {}, task="regression")
