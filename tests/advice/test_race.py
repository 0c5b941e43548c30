from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metafeatures as mf
from metafeatures.advice.forecast import Forecast
from metafeatures.advice.race import settle
from metafeatures.advice.race.growth import at_full_size
from metafeatures.advice.race.running import run_race
from metafeatures.advice.race.schedule import COSTS, Race, choose_race
from metafeatures.learners import learner_panel

LEARNERS = ["logistic", "extra_trees", "svm"]


def forecast_of(scores):
    regrets = scores.max(axis=1, keepdims=True) - scores
    return Forecast(regrets, np.full(len(scores), 1 / len(scores)), len(scores))


@pytest.fixture
def open_choice():
    return forecast_of(np.random.default_rng(0).normal([0.01, 0, 0], 0.02, (500, 3)))


def test_the_update_is_bayes_rule_for_a_normal_difference():
    """A lead of N(1, 1), seen as 0 with unit noise, becomes N(0.5, 0.5). A twin moves with it."""
    rng = np.random.default_rng(0)
    lead = rng.normal(1, 1, 4000)
    seen = np.column_stack([rng.normal(0, 1, 4000), np.zeros(4000)])
    after = forecast_of(np.column_stack([lead, 0 * lead, lead - 3])).given(np.arange(2), seen)
    first, second, twin = after.regrets.T
    assert [np.mean(second - first), np.var(second - first)] == pytest.approx([0.5, 0.5], abs=0.05)
    assert twin - first == pytest.approx(3)


def test_a_race_overturns_the_measures_where_they_are_wrong(made_up, open_choice, draw_table):
    meta = made_up(dict.fromkeys(LEARNERS, (0.5, 0.6)), {"nr_inst": [100, 200]})
    data = mf.Dataset(*draw_table(linear=False, seed=0, n_rows=200))
    after, account = settle(open_choice, meta, data, budget=1)
    assert open_choice.expected.argmin() == 0
    assert after.expected[0] > 0.2
    assert account["scores"]["logistic"] < 0.7 < account["scores"]["extra_trees"]
    assert settle(open_choice, meta, data, budget=0) == (open_choice, None)


def test_the_budget_bounds_the_work_and_buys_rows(open_choice, draw_table):
    data = mf.Dataset(*draw_table(linear=True, seed=0, n_rows=30_000))
    races = {budget: choose_race(open_choice, LEARNERS, data, budget) for budget in (0.2, 1, 50)}
    assert all(race.work <= budget for budget, race in races.items())
    assert races[0.2].n_training < races[1].n_training < races[50].n_training == 22_500
    assert choose_race(open_choice, LEARNERS, data, 0.01) is None
    settled = replace(open_choice, regrets=open_choice.regrets * [0, 1, 1])
    assert choose_race(settled, LEARNERS, data, 1) is None
    assert {*learner_panel("classification"), *learner_panel("regression")} <= set(COSTS)


def test_the_draws_have_the_spread_of_new_test_rows(draw_table):
    data = mf.Dataset(*draw_table(linear=True, seed=0, n_rows=900))
    draws = run_race(Race(["lda"], 600, 300, 1, 0), data)
    tests = (draw_table(linear=True, seed=seed, n_rows=300) for seed in range(1, 40))
    scores = [roc_auc_score(y, X.a + X.b) for X, y in tests]
    assert draws.mean() == pytest.approx(np.mean(scores), abs=0.04)
    assert 0.5 < draws.std() / np.std(scores) < 2


def test_huge_and_tiny_units_change_no_race():
    X = np.random.default_rng(0).normal(size=(60, 2))
    race, y = Race(["ridge"], 45, 15, 1, 0), X.sum(axis=1)
    plain, extreme = mf.Dataset(X, y), mf.Dataset(X * [1e-300, 1e300], y * 1e300)
    assert run_race(race, extreme) == pytest.approx(run_race(race, plain))


def test_scores_are_carried_to_the_real_size_as_on_known_tables(made_up):
    """Four times the rows halve the loss of `flexible`, and do nothing for `linear`."""
    meta = made_up({"linear": [0.8] * 100, "flexible": [0.7, 0.85] * 50}, {"nr_inst": [1, 4] * 50})
    names = {f"t{row}": f"t{row // 2}" + "@4" * (row % 2) for row in range(100)}
    tables = {
        part: getattr(meta, part).rename(names) for part in ("tasks", "values", "repeat_scores")
    }
    meta, raced = replace(meta, **tables), np.array([[0.8, 0.7]])
    for times, expected in [(1, [0.8, 0.7]), (16, [0.8, 0.925])]:
        scores = at_full_size(raced, ["linear", "flexible"], times, meta)
        assert scores.mean(axis=0) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("target", ["grade", "girth_cm"])
def test_layout_names_and_units_change_no_advice(target):
    X, y = mf.load_example()
    table = X.join(y)
    changed = table.sample(frac=1, random_state=0).iloc[:, ::-1]
    for name, factor in zip(changed.select_dtypes("number"), [1024, 0.37, 1e-5] * 9, strict=False):
        changed[name] = changed[name] * factor
    before = mf.recommend(table, target, budget=0.5)
    after = mf.recommend(changed.rename(columns=lambda name: name[::-1]), target[::-1], budget=0.5)
    assert before.attrs["race"]["scores"] == after.attrs["race"]["scores"]
    pd.testing.assert_frame_equal(before.iloc[:, :4], after.iloc[:, :4])
