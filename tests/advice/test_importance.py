import numpy as np
import pandas as pd
import pytest

import metafeatures as mf


def importance(scores, X, **options):
    features = pd.DataFrame(X).add_prefix("m")
    return mf.Advisor.from_results(pd.DataFrame(scores), features=features, **options).importance()


def test_a_slope_a_step_and_a_bend_are_found_but_not_mere_difficulty():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 100))
    scores = rng.normal(0, 0.6, (100, 5)) + 3 * X[:, :1]
    scores[:, :3] += np.column_stack([X[:, 7], 2 * (X[:, 50] > 0), 2 * np.abs(X[:, 99])])
    found = importance(scores, X)
    assert set(found.index[:3]) == set(found.index[found.accepted]) == {"m7", "m50", "m99"}
    assert (found.low[:3] > 0).all()
    assert found.importance.between(found.low, found.high).all()


def test_the_share_is_the_planted_one_and_a_copy_adds_nothing():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 1000))
    found = importance({"a": x + noise, "b": 0 * x}, np.column_stack([x, np.exp(x)]))
    assert found.alone.tolist() == pytest.approx([0.5, 0.5], abs=0.05)
    assert found.accepted.tolist() == [True, False]
    assert found.importance.iloc[1] == 0
    assert found.low.iloc[0] < 0.5 < found.high.iloc[0] < 0.65


def test_families_of_near_copies_prove_nothing():
    rng = np.random.default_rng(0)
    scores, X = (np.repeat(rng.normal(size=(12, width)), 15, axis=0) for width in (3, 20))
    assert importance(scores, X).accepted.any()
    assert not importance(scores, X, families=pd.Series(np.arange(180) // 15)).accepted.any()


def test_it_says_whether_the_datasets_are_enough():
    rng = np.random.default_rng(0)
    few, many = (importance(rng.random((n, 3)), rng.random((n, 20))) for n in (12, 300))
    needed = few.attrs["datasets_needed"]
    assert (
        f"too few datasets to tell which measures matter: it takes about {needed}"
        in (few.attrs["verdict"])
    )
    assert "None of the 20 measures" in str(many)
    assert "No measure can matter" in str(importance([[1, 2]] * 9, rng.random((9, 2))))


def test_the_number_of_datasets_that_it_asks_for_has_the_stated_power():
    rng = np.random.default_rng(0)
    n = importance(rng.random((9, 2)), rng.random((9, 2))).attrs["datasets_needed"]
    found = []
    for _ in range(40):
        X = rng.normal(size=(n, 2))
        scores = {"a": X[:, 0] + rng.normal(0, 2, n), "b": np.zeros(n)}
        found.append(importance(scores, X).accepted["m0"])
    assert 0.55 < np.mean(found) < 0.97
