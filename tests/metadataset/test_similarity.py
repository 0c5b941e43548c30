import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, percentileofscore

from metafeatures.errors import InputError
from metafeatures.metadataset.similarity import Neighbourhood


def related(rng, n_rows):
    """Six outputs that follow two hidden traits."""
    hidden = np.repeat(rng.normal(size=(n_rows, 2)), 3, axis=1)
    return pd.DataFrame(hidden + rng.normal(0, 0.2, hidden.shape), columns=list("abcdef"))


def test_percentiles_are_scipys():
    known = pd.DataFrame(np.random.default_rng(0).integers(0, 6, (50, 4)), columns=list("abcd"))
    mine = pd.Series({"a": 0, "b": 2.5, "c": 3, "d": 9, "unknown": 1})
    placed = Neighbourhood(known).place(mine)
    expected = [percentileofscore(known[name], mine[name], "mean") / 100 for name in known]
    assert placed.percentiles.tolist() == pytest.approx(expected)
    assert placed.outside == ["d"]


def test_distances_worked_by_hand():
    known = pd.DataFrame({"x": [1, 2, 3], "y": [np.nan, 5, np.inf], "z": np.nan}, list("abc"))
    placed = Neighbourhood(known).place(pd.Series({"x": 3, "y": np.nan}))
    step = norm.ppf(0.75)
    expected = {"c": 0, "b": np.hypot(step, 1) / 2**0.5, "a": 2 * step / 2**0.5}
    assert list(placed.nearest.index) == list(expected)
    assert placed.nearest.to_dict() == pytest.approx(expected)
    assert np.isnan(placed.percentiles["y"])


def test_a_rounded_value_ties_with_itself():
    known = pd.DataFrame({"x": [0.1, 0.2, 0.333333333333]})
    placed = Neighbourhood(known).place(pd.Series({"x": 1 / 3}))
    assert (placed.nearest.iloc[0], placed.outside) == (0, [])


def test_units_play_no_part():
    values = related(np.random.default_rng(0), 60)
    plain, scaled = (Neighbourhood(v[1:]).place(v.loc[0]) for v in (values, np.exp(5 * values)))
    pd.testing.assert_series_equal(plain.nearest, scaled.nearest)


def test_a_family_counts_once_and_does_not_vouch_for_itself():
    rng = np.random.default_rng(0)
    known, new = related(rng, 100), related(rng, 1).loc[0]
    twins = pd.concat([known, known], ignore_index=True)
    placed = Neighbourhood(twins, pd.Series(twins.index % 100)).place(new)
    assert sorted(placed.nearest.index) == list(range(100))
    assert placed.remoteness == pytest.approx(Neighbourhood(known).place(new).remoteness, abs=0.1)


def test_only_strangers_are_unlike_any():
    rng = np.random.default_rng(0)
    space = Neighbourhood(related(rng, 300))
    alarms = [space.place(row).is_unlike_any for _, row in related(rng, 200).iterrows()]
    assert np.mean(alarms) < 0.04
    each_ordinary_alone = pd.Series([1.5, -1.5, 0, 1.5, -1.5, 0], list("abcdef"))
    placed = space.place(each_ordinary_alone)
    assert (placed.is_unlike_any, placed.outside) == (True, [])


def test_missing_values_are_named():
    with pytest.raises(InputError, match="no values"):
        Neighbourhood(pd.DataFrame({"x": [np.nan]}))
    with pytest.raises(InputError, match="lack the output 'x'"):
        Neighbourhood(pd.DataFrame({"x": [1]})).place(pd.Series({"y": 1}))
