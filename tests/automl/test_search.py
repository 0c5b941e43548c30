"""The parts of the search, against hand-worked values."""

import json
import math
import time
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import loguniform, randint

import metafeatures as mf
from metafeatures.automl import mlr3automl
from metafeatures.automl.archive import Trial
from metafeatures.automl.budget import Budget
from metafeatures.automl.ensemble import blend, greedy_weights, least_squares_weights
from metafeatures.automl.evaluation import Request
from metafeatures.automl.hyperband import brackets
from metafeatures.automl.learners import DEFAULT_LEARNERS
from metafeatures.automl.portfolio import LossTable, regrets, shipped_losses
from metafeatures.automl.problem import Problem, affordable_cv, make_folds
from metafeatures.automl.space import Learner, Space, section
from metafeatures.metadataset import greedy_portfolio
from metafeatures.running import Failure


def test_brackets_are_those_of_the_mlr3automl_talk():
    assert brackets(0.1) == [[9, 3, 1], [5, 1], [3]]
    assert brackets(1 / 8, eta=2) == [[8, 4, 2, 1], [6, 3, 1], [4, 2], [4]]
    assert brackets(1) == [[1]]


def test_the_preset_runs_its_portfolio_and_one_pass_of_hyperband(orchard):
    pytest.importorskip("xgboost")
    small = {"forest__n_estimators": [3], "boosting__rounds": [3]}
    model = mf.AutoMLClassifier(preset="mlr3automl", search_space=small, progress=False)
    archive = model.fit(*orchard).archive_
    first, rest = archive[:8], archive[8:]
    assert " ".join(first["learner"]) == (
        "constant linear forest forest boosting boosting forest boosting"
    )
    assert list(first["share"]) == [1, 1, 0.1, 0.33, 1, 1, 1, 1]
    assert list(rest["share"]) == pytest.approx([1 / 9] * 9 + [1 / 3] * 8 + [1] * 5)
    assert rest["configuration"].map(repr).nunique() == 17
    best_three = rest[:9].sort_values("score", ascending=False, kind="stable")[:3]
    assert list(rest["configuration"][9:12]) == list(best_three["configuration"])
    assert set(archive["status"]) == {"ok"}
    assert len(model.ensemble_.members) == 1
    assert model.notes_ == ["Validated on a holdout of 100 rows."]


def test_the_preset_regresses(orchard, quick):
    pytest.importorskip("xgboost")
    X, small = orchard[0][["age", "soil"]], {"forest__n_estimators": [3]}
    model = quick(mf.AutoMLRegressor, preset="mlr3automl", search_space=small, max_trials=7)
    assert model.fit(X, 2.0 * X["age"]).score(X, 2.0 * X["age"]) > 0.99


def test_the_presets_boosters_get_only_their_own_settings():
    space = Space({"boosting": mlr3automl.learners("regression")["boosting"]})
    rng = np.random.default_rng(0)
    drawn = [section(space.draw(rng), "boosting") for _ in range(20)]
    sizes = {settings["booster"]: len(settings) for settings in drawn}
    assert sizes == {"gblinear": 5, "gbtree": 11, "dart": 14}


def test_a_mutation_stays_in_the_space_and_near_its_parent():
    space = Space({"a": Learner(dict, {"x": loguniform(1, 1e6), "n": randint(0, 100)})})
    rng, parent = np.random.default_rng(0), {"learner": "a", "a__x": 10.0, "a__n": 90}
    children = pd.DataFrame([space.mutate(parent, rng) for _ in range(100)])
    moved = children["a__x"][children["a__x"] != 10]
    assert 15 < len(moved) < 55
    assert 1 <= moved.min() < moved.median() < 100
    assert children["a__n"].dtype == np.int64
    assert children["a__n"].between(20, 99).all()


def test_errors_that_cancel_are_combined_and_a_bad_model_is_left_out():
    ideal = np.zeros((2, 1))
    weights = least_squares_weights([ideal + 1, ideal - 3, ideal + 50], ideal, 25)
    assert list(weights) == pytest.approx([0.75, 0.25, 0])


@pytest.mark.parametrize("seed", range(5))
def test_the_shortcut_for_squared_error_is_the_plain_greedy_choice(seed):
    ideal, *responses = np.random.default_rng(seed).normal(size=(7, 30, 2))
    plain = greedy_weights(lambda weights: np.square(blend(responses, weights) - ideal).sum(), 6, 9)
    assert least_squares_weights(responses, ideal, 9) == pytest.approx(plain)


def test_selection_past_its_deadline_gives_the_best_single_model():
    assert list(greedy_weights(lambda w: abs(w[0] - 0.3), 2, 25, deadline=0)) == [0, 1]


def test_a_portfolio_prefers_a_complement_to_the_second_best():
    regret = np.array([[0.0, 0.1, 1.0], [0.0, 0.1, 1.0], [0.9, 0.9, 0.0]])
    assert greedy_portfolio(regret, np.ones(3)) == [0, 2, 1]
    assert greedy_portfolio(regret, np.array([1, 1, 9]))[0] == 2
    assert regrets(np.array([[1.0, 2, 3, 5, np.nan]])).tolist() == [[0, 0.25, 0.5, 1, 1]]


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_the_shipped_portfolio_is_diverse_and_from_the_gate_split(task):
    from metafeatures.validation.reference import load_reference

    table, track = shipped_losses(task), load_reference().tracks[task]
    known = table.losses.index.intersection(track.tasks.index)
    assert len(known) >= 45
    assert not track.audit[known].any()
    learners = [table.configurations[position]["learner"] for position in table.order()]
    assert set(learners[: len(learners) // 2]) == set(DEFAULT_LEARNERS)
    orders = {tuple(table.order(track.values.loc[name])) for name in known[:5]}
    assert len(orders) > 1


def test_a_loss_table_of_another_format_is_refused():
    with pytest.raises(mf.InputError, match="format is 2"):
        LossTable.parse(json.dumps({"format": 2}), "regression")


def blank(n_rows, n_columns, y=None):
    X = pd.DataFrame(np.broadcast_to(0.0, (n_rows, n_columns)), copy=False)
    return Problem(X, np.zeros(n_rows) if y is None else y, None)


def test_validation_gets_cheaper_as_the_table_grows():
    shapes = [(500, 10), (8000, 50), (8000, 500), (1000, 5000), (1_000_000, 1)]
    assert [affordable_cv(blank(*shape), 30) for shape in shapes] == [5, 3, 0.2, 3, 0.01]
    assert affordable_cv(blank(8000, 500), None) == 5


@pytest.mark.parametrize("seed", range(3))
def test_folds_are_stratified_and_cover_each_row_once(seed):
    y = np.random.default_rng(seed).permutation(np.repeat([0, 1, 2], [50, 10, 5]))
    folds = make_folds(blank(65, 1, y), 5, None, seed)
    assert sorted(np.concatenate([fold.validation for fold in folds])) == list(range(65))
    assert all(Counter(y[fold.validation]) == {0: 10, 1: 2, 2: 1} for fold in folds)
    assert all(sorted([*fold.train, *fold.validation]) == list(range(65)) for fold in folds)


def test_a_slow_learner_gets_fewer_rows_or_is_skipped():
    budget = Budget(time.monotonic(), 60, 10 / 0.6, 1, n_rows=9000, passes=1, work=1)

    def share_after(seconds, share, left=math.inf, failure=None):
        trial = Trial(Request(1, {}, share), {}, "", seconds, failure=failure)
        return budget.affordable_share([trial], 1, left, Learner(dict))

    assert share_after(1, 1 / 9) == 1
    assert share_after(4, 1 / 10) == pytest.approx(0.25)
    assert share_after(1, 1 / 9, left=8) == 0
    assert share_after(100, 1 / 9) == 0
    assert share_after(20, 1, failure=Failure("timeout", "")) == pytest.approx(0.25)
