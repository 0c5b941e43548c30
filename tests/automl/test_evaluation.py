"""One trial, run in this process."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import FunctionTransformer

from metafeatures.automl import evaluation, mlr3automl
from metafeatures.automl.evaluation import Evaluator, Request
from metafeatures.automl.learners import DEFAULT_LEARNERS, own_learner
from metafeatures.automl.problem import Problem, make_folds

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(120, 2)), columns=["a", "b"])
CLASSES = Problem(X, np.repeat([0, 1], [90, 30]), np.array(["no", "yes"], dtype=object))


def evaluator(problem, learners, cv=3, **settings):
    return Evaluator(problem, make_folds(problem, cv, None, 0), learners, **settings)


@pytest.mark.parametrize(("subsample_first", "seen"), [(True, 20), (False, 80)])
def test_a_share_is_stratified_and_leaves_the_validation_rows_whole(subsample_first, seen):
    sizes = []
    counting = FunctionTransformer(lambda rows: sizes.append(len(rows)) or rows)
    learners = {"prior": own_learner(DummyClassifier())}
    evaluate = evaluator(CLASSES, learners, preprocessing=counting, subsample_first=subsample_first)
    response = evaluate(Request(1, {"learner": "prior"}, share=0.25)).response
    assert response.tolist() == [[0.75, 0.25]] * 120
    assert sizes == [seen, 40] * 3


def test_folds_are_preprocessed_once_unless_they_are_too_large_to_keep(monkeypatch):
    def calls():
        seen = []
        counting = FunctionTransformer(lambda rows: seen.append(0) or rows)
        evaluate = evaluator(CLASSES, DEFAULT_LEARNERS, preprocessing=counting)
        for penalty in (1, 2):
            evaluate(Request(1, {"learner": "linear", "linear__C": penalty}))
        return len(seen)

    assert calls() == 6
    monkeypatch.setattr(evaluation, "CACHE_BYTES", 1)
    assert calls() == 12


def test_a_fold_is_scored_at_the_round_that_the_other_folds_chose():
    problem = Problem(X, X["a"].to_numpy() + RNG.normal(size=120), None)
    evaluate = evaluator(problem, DEFAULT_LEARNERS, cv=2)
    found = evaluate(Request(1, {"learner": "boosting", "boosting__min_data_in_leaf": 3}))
    pipelines = pickle.loads(found.pipelines)
    rounds = [model.learned["rounds"] for _, model in pipelines]
    later = int(np.argmax(rounds))
    steps, model = pipelines[later]
    rows = steps.transform(X.iloc[evaluate.folds[later].validation])
    expected = model.booster.predict(rows, num_iteration=min(rounds)) * model.spread + model.centre
    assert min(rounds) < max(rounds)
    assert found.response.reshape(2, 60)[later] == pytest.approx(expected)
    assert found.learned["rounds"] == np.mean(rounds)


def test_predictions_that_are_not_numbers_fail_the_trial():
    class Lost(LinearRegression):
        def predict(self, X):
            return np.full(len(X), np.nan)

    evaluate = evaluator(Problem(X, X["a"].to_numpy(), None), {"lost": own_learner(Lost())})
    with pytest.raises(ValueError, match="NaN or infinite"):
        evaluate(Request(1, {"learner": "lost"}, final=True))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_each_variant_of_the_presets_learners_learns(task):
    pytest.importorskip("xgboost")
    y = (X["a"] > 0).to_numpy(int)
    problem = Problem(X, y, CLASSES.classes if task == "classification" else None)
    evaluate = evaluator(problem, learners := mlr3automl.learners(task), cv=0.3)
    variants = [("forest", "n_estimators", 10)]
    for name, setting in (("linear", "solver"), ("boosting", "booster")):
        variants += [(name, setting, choice) for choice in learners[name].dimensions[setting]]
    for name, setting, choice in variants:
        short = {"boosting__rounds": 10}
        found = evaluate(Request(1, {"learner": name, f"{name}__{setting}": choice} | short))
        assert np.mean(found.response[:, -1].round() == y[evaluate.folds[0].validation]) > 0.8
