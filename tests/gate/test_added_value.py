import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from metafeatures.errors import InputError
from metafeatures.selection import statistics
from metafeatures.selection.baseline import Baseline
from metafeatures.selection.blocks import normal_scores, to_block
from metafeatures.selection.insight import held_out_r2
from metafeatures.selection.targets import Targets
from metafeatures.validation import added_value

N = 400


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_normal_scores_by_hand():
    scores = normal_scores(np.array([0.3, np.nan, 0.1 + 0.2, -5, np.inf, 7]))
    assert scores == pytest.approx(stats.norm.ppf([0.5, 0.5, 0.5, 0.125, 0.5, 0.875]))


def test_a_large_offset_keeps_its_ranks(rng):
    column = rng.normal(size=N)
    assert normal_scores(1e9 + column) == pytest.approx(normal_scores(column))


def test_likelihood_ratio_agrees_with_two_least_squares_fits(rng):
    accepted, candidate = rng.normal(size=(N, 4)), rng.normal(size=(N, 2))
    Y = rng.normal(size=(N, 3)) + 0.1 * candidate[:, :1] + accepted[:, :3]

    def log_det(columns):
        X = np.c_[np.ones(N), stats.norm.ppf((stats.rankdata(columns, axis=0) - 0.5) / N)]
        residuals = Y - X @ np.linalg.lstsq(X, Y, rcond=None)[0]
        return np.linalg.slogdet(residuals.T @ residuals)[1]

    statistic = (N - 5 - (3 + 2 + 1) / 2) * (
        log_det(accepted) - log_det(np.c_[accepted, candidate])
    )
    result = added_value(candidate, accepted, Y)
    assert result.likelihood_ratio_p == pytest.approx(stats.chi2.sf(statistic, 6))
    assert result.p_value == max(result.likelihood_ratio_p, result.robust_p)


def test_robust_p_agrees_with_flipping_every_sign(rng, monkeypatch):
    monkeypatch.setattr(statistics, "CHUNK_CELLS", 20)
    signs = np.array(list(itertools.product([-1, 1], repeat=14)))
    for _ in range(5):
        U, E = rng.normal(size=(2, 14, 2))
        E += 0.4 * U
        flipped = np.square(np.einsum("si,iq,ik->sqk", signs, U, E)).sum(axis=(1, 2))
        exact = np.mean(flipped >= flipped[-1])
        assert statistics.robust_score_p(U, E, E, None) == pytest.approx(exact, rel=0.25, abs=0.01)


@pytest.mark.parametrize("kind", ["noise", "wide", "sparse", "unequal variance", "by family"])
def test_useless_candidates_rarely_pass(kind, rng):
    families, spread = np.arange(N) // 4, rng.lognormal(0, 0.5, size=(N, 1))
    Y = spread * rng.normal(size=(N, 4)) + 0.7 * rng.normal(size=(N // 4, 4))[families]
    baseline = Baseline(Targets(Y, families), {"a": to_block(rng.normal(size=(N, 15)))})
    draw = {
        "noise": lambda: rng.normal(size=(N, 2)),
        "wide": lambda: rng.normal(size=(N, 12)),
        "sparse": lambda: 1.0 * (rng.random((N, 1)) < 5 / N),
        "unequal variance": lambda: spread * rng.normal(size=(N, 2)),
        "by family": lambda: rng.normal(size=(N // 4, 2))[families],
    }[kind]
    assert np.mean([baseline.test(to_block(draw())).p_value <= 0.05 for _ in range(300)]) <= 0.065


def test_a_planted_column_is_found(rng):
    Y = rng.normal(size=(N, 7))
    planted = 0.06**0.5 * Y[:, 0] + 0.94**0.5 * rng.normal(size=(200, N))
    assert np.mean([added_value(each, None, Y).p_value <= 0.01 for each in planted]) >= 0.85


def test_copies_and_constants_have_nothing_to_test(rng):
    x, y = rng.normal(size=(2, N))
    for candidate in (x, -np.exp(x), np.ones(N), np.full(N, np.nan), np.empty((N, 0))):
        result = added_value(candidate, x, x + y)
        assert (result.p_value, result.degrees_of_freedom) == (1, 0)


def test_the_form_of_the_input_makes_no_difference(rng):
    x, Y = rng.normal(size=N), rng.normal(size=(N, 3))
    Y -= Y.mean(axis=1, keepdims=True)
    expected, order = added_value(x, None, Y), rng.permutation(N)
    assert expected.degrees_of_freedom == 2
    for result in (
        added_value(list(x), [], Y[:, :2]),
        added_value(x[:, None], np.empty((N, 0)), Y * [1e9, 1, 1e-9] + [1e9, 0, 0]),
        added_value(pd.DataFrame({"a": x, "b": x}, dtype="Float64"), np.ones(N), pd.DataFrame(Y)),
        added_value(x[order], None, Y[order], families=np.arange(N)),
    ):
        assert result.p_value == pytest.approx(expected.p_value)


def test_where_a_value_is_missing_can_be_the_signal(rng):
    x, y = rng.normal(size=(2, N))
    assert added_value(np.where(y > 0.5, np.nan, x), None, y).p_value < 1e-9


def test_a_block_wider_than_the_table_is_not_a_perfect_fit(rng):
    assert added_value(rng.normal(size=(50, 80)), None, rng.normal(size=50)).p_value > 0.05


def test_only_leading_directions_are_tested_on_request(rng):
    common, minor = rng.normal(size=(2, N))
    Y = np.c_[common + 0.2 * minor, common - 0.2 * minor]
    assert added_value(minor, None, Y).p_value < 1e-9
    assert added_value(minor, None, Y, directions=1).p_value > 0.01


def test_a_retest_equals_a_test_against_the_rest(rng):
    a, b, c = (to_block(rng.normal(size=(N, 3))) for _ in range(3))
    blocks = {"a": a, "b": np.c_[b, a[:, 0] + b[:, 0]], "c": np.c_[c, c[:, 0]], "twin": c}
    targets = Targets(rng.normal(size=(N, 2)) + 0.1 * b[:, :2], np.arange(N) // 3)
    for name, block in blocks.items():
        rest = Baseline(targets, {other: blocks[other] for other in blocks if other != name})
        assert vars(Baseline(targets, blocks).retest(name)) == pytest.approx(vars(rest.test(block)))


def test_held_out_r2_is_the_share_explained(rng):
    a, b, noise = rng.normal(size=(3, 5000, 1))
    baseline = Baseline(Targets(a + b + 2**0.5 * noise), {"a": to_block(a)})
    assert held_out_r2(baseline, to_block(b)) == pytest.approx((0.25, 0.5), abs=0.03)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"candidate": [1, 2]}, "has 2 rows, but the targets have 4"),
        ({"candidate": list("abcd")}, "array of numbers"),
        ({"accepted": np.ones((4, 1, 1))}, "1 or 2 dimensions"),
        ({"targets": [1, 2, 3, np.nan]}, "missing"),
        ({"targets": [1, 1, 1, 1]}, "constant"),
        ({"targets": []}, "at least 3"),
        ({"families": ["a"]}, "one label for each"),
        ({"families": list("aaaa")}, "one family"),
        ({"families": ["a", "b", "b", None]}, "missing labels"),
        ({"directions": 0}, "at least 1"),
    ],
)
def test_bad_input_is_named(changes, words):
    arguments = {"candidate": [1, 2, 3, 4], "accepted": None, "targets": [1, 3, 2, 4]}
    with pytest.raises(InputError, match=words):
        added_value(**arguments | changes)
