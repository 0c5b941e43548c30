import numpy as np
import pandas as pd
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from metafeatures import InputError
from metafeatures.advice.evaluation import cross_validate, held_out, summarise
from metafeatures.advice.forecast import Forecast
from metafeatures.advice.model import RegretModel
from metafeatures.advice.regression import PENALTY, KernelRegression


def forecast(model, level=0.8, **values):
    positions = model.space.positions_of(pd.DataFrame([values]))
    return next(model.forecasts(positions)).table(model.learners, level)


@pytest.fixture
def crossing(made_up):
    """`rising` wins where x > 0 and `falling` elsewhere; `poor` never does."""
    rng = np.random.default_rng(0)
    x, junk = rng.uniform(-1, 1, (2, 300))
    means = {"rising": 0.7 + 0.1 * x, "falling": 0.7 - 0.1 * x, "poor": np.full(300, 0.4)}
    scores = {name: mean + rng.normal(0, 0.02, 300) for name, mean in means.items()}
    return made_up(scores, {"x": x, "junk": junk})


def test_the_regression_and_its_residuals_agree_with_refitting_scikit_learn():
    rng = np.random.default_rng(0)
    X, Y, families = rng.normal(size=(24, 1)), rng.normal(size=(24, 2)), np.arange(24) % 5
    scaled = X / X.std()  # One column has no other to be weighed against.
    kernel = (rbf_kernel(scaled, gamma=1) + scaled @ scaled.T) / 2 + 10
    peer, ours = KernelRidge(alpha=PENALTY, kernel="precomputed"), KernelRegression(X, Y, families)
    assert ours.predict(X) == pytest.approx(peer.fit(kernel, Y).predict(kernel), abs=1e-5)
    for held in (families == family for family in range(5)):
        predicted = peer.fit(kernel[~held][:, ~held], Y[~held]).predict(kernel[held][:, ~held])
        assert ours.residuals[held] == pytest.approx(Y[held] - predicted, abs=1e-5)


def test_the_regression_finds_one_column_among_many_on_more_rows_than_centres():
    X = np.random.default_rng(0).normal(size=(900, 12))
    Y = np.sin(2 * X[:, :1])
    assert KernelRegression(X, Y, np.arange(900)).residuals.var() < 0.3 * Y.var()


@pytest.mark.parametrize(
    ("x", "best", "other"), [(0.5, "rising", "falling"), (-0.5, "falling", "rising")]
)
def test_gaps_are_those_that_were_planted(crossing, x, best, other):
    ranking = forecast(RegretModel(crossing, ["x", "junk"]), x=x, junk=0)
    assert list(ranking.index) == [best, other, "poor"]
    assert ranking.expected_gap.tolist() == pytest.approx([0, 0.1, 0.35], abs=0.015)
    # The difference of two scores has sd 0.028, so 80% of it spans 0.072.
    assert (ranking.gap_high - ranking.gap_low)[other] == pytest.approx(0.072, abs=0.03)


def test_effects_credit_the_measure_that_decides(crossing):
    model = RegretModel(crossing, ["x", "junk"])
    position = model.space.place(pd.Series({"x": 0.8, "junk": 0.8})).position
    assert model.effects(position, "rising").tolist() == pytest.approx([0.08, 0], abs=0.015)
    assert model.effects(position, "falling")["x"] < -0.05


def test_the_second_learner_covers_for_the_first_and_does_not_repeat_it(made_up):
    usual = np.arange(100) % 4 > 0
    first = np.where(usual, 0.9, 0.6)
    scores = {"twin": first - 0.01, "first": first, "opposite": np.where(usual, 0.6, 0.9)}
    ranking = forecast(RegretModel(made_up(scores, {"x": np.ones(100)}), ["x"]), x=1)
    assert list(ranking.index) == ["first", "opposite", "twin"]
    assert ranking.expected_gap.tolist() == pytest.approx([0.075, 0.225, 0.085], abs=0.025)
    assert ranking.gap_so_far.tolist() == pytest.approx([0.075, 0, 0], abs=0.025)


def test_few_families_bound_no_gap(crossing):
    few, enough = (RegretModel(crossing.subset(np.arange(300) < n), ["x"]) for n in (3, 4))
    assert np.isinf(forecast(few, x=0).gap_high).all()
    assert (forecast(few, x=0).gap_low == 0).all()
    assert np.isfinite(forecast(few, 0.5, x=0).gap_high).all()
    assert np.isfinite(forecast(enough, x=0).gap_high).all()


def test_an_interval_holds_its_share_even_where_it_starts_at_zero():
    regrets = np.column_stack([np.arange(1000.0), np.maximum(np.arange(-500, 500), 0)])
    low, high = Forecast(regrets, np.full(1000, 1e-3), 10**6).interval(0.8)
    assert [*low, *high] == pytest.approx([100, 0, 900, 300], abs=1.5)


def test_an_undefined_value_is_evidence(made_up):
    gap = np.arange(60) % 2 == 0
    meta = made_up({"a": 0.5 + 0.2 * gap, "b": np.full(60, 0.6)}, {"x": np.where(gap, np.nan, 1)})
    model = RegretModel(meta, ["x"])
    assert [forecast(model, x=x).index[0] for x in (np.nan, 1)] == ["a", "b"]


def test_too_little_to_learn_from_is_refused(made_up):
    with pytest.raises(InputError, match="there are 2 on 2"):
        RegretModel(made_up({"a": [1, 2], "b": [2, 1]}, {"x": [1, 2]}), ["x"])
    with pytest.raises(InputError, match="more than 3 families"):
        cross_validate(made_up({"a": [1, 2, 3], "b": [2, 1, 1]}, {"x": [1, 2, 3]}), ["x"])


def test_advice_closes_the_regret_and_its_intervals_cover(crossing):
    first = np.arange(300) < 150
    regrets = held_out(crossing.subset(first), crossing.subset(~first), ["x", "junk"])
    assert summarise(regrets).low[1] > 0.85
    assert 0.72 < regrets.covered.mean() < 0.93


def test_a_family_cannot_vouch_for_itself(made_up):
    rng = np.random.default_rng(0)
    scores, values = (np.repeat(rng.random((20, 4)), 4, axis=0) for _ in range(2))
    columns = [dict(zip("abcd", table.T, strict=True)) for table in (scores, values)]
    leaky, honest = (
        summarise(cross_validate(made_up(*columns, families), list("abcd"))).closed[1]
        for families in (None, np.arange(80) // 4)
    )
    assert honest < 0.3 < 0.7 < leaky


def test_the_fixed_choices_come_from_the_known_tasks_alone(made_up):
    scores = {  # On the first four, d is best alone, and a and b add most to it.
        "a": [9, 9, 0, 0, 1],
        "b": [0, 0, 9, 0, 2],
        "c": [0, 0, 0, 9, 3],
        "d": [6, 6, 6, 6, 0],
        "e": [0, 0, 0, 0, 99],
    }
    meta, known = made_up(scores, {"x": range(5)}), np.arange(5) < 4
    row = held_out(meta.subset(known), meta.subset(~known), ["x"]).iloc[0]
    assert (row.fixed_1, row.fixed_3) == (99, 97)


def test_the_bootstrap_is_paired_and_draws_whole_families():
    def figures(advice, fixed, families):
        columns = {"advice": advice, "fixed": fixed, "random": 1, "expected": 0, "covered": 1}
        table = {f"{name}_{n}": column for name, column in columns.items() for n in (1, 3)}
        return summarise(pd.DataFrame({**table, "family": families})).loc[
            1, ["closed", "low", "high"]
        ]

    fixed = np.arange(1.0, 41)
    assert figures(fixed / 4, fixed, range(40)).tolist() == pytest.approx([0.75] * 3)
    halves = np.arange(40) // 20
    assert figures(halves, 1, halves).tolist() == [0.5, 0, 1]
