import numpy as np
import pytest
from scipy import stats

import metafeatures as mf
from metafeatures.catalogue import load_measure


@pytest.mark.parametrize("copies", [1, 3])
def test_the_interval_of_a_mean_is_the_textbook_one_even_among_copies(copies):
    column = np.random.default_rng(0).normal(size=400)
    found = mf.extract_intervals(
        column.repeat(copies), measures="mean.mean,nr_class", resamples=400
    )
    margin = 1.96 * stats.sem(column)
    expected = column.mean() + np.array([0, -margin, margin])
    np.testing.assert_allclose(found.loc["mean.mean"], expected, atol=margin / 5)
    assert found.loc["nr_class"].isna().all()
    assert "nr_class" in found.attrs["reasons"]


def test_the_interval_of_a_count_is_the_binomial_one():
    column = np.where(np.arange(1000) < 200, np.nan, np.arange(1000) / 7)
    found = mf.extract_intervals(column, measures="missing_cells", resamples=400)
    np.testing.assert_allclose(found.iloc[0], [200, *stats.binom.interval(0.95, 1000, 0.2)], atol=5)


def test_intervals_hold_their_value_and_stay_in_range():
    X, y = mf.load_example()
    request = {"measures": "curated,n1,one_nn,attr_conc,leaves", "summaries": "mean,max,sd"}
    found = mf.extract_intervals(X, y, resamples=12, **request).dropna()
    for name, (value, lower, upper) in found.iterrows():
        least, greatest = (0, np.inf) if ".sd" in name else load_measure(name.split(".")[0]).range
        assert least <= lower <= value <= upper <= greatest, name
    assert 0.03 < found.loc["n1", "upper"] - found.loc["n1", "lower"] < 0.3


def test_an_interval_stops_at_the_end_of_the_range():
    @mf.measure(range=(0, 1))
    def largest(data: mf.Dataset) -> float:
        return data.numeric.max()

    value, lower, upper = mf.extract_intervals(np.linspace(0, 1, 50), measures=largest).iloc[0]
    assert lower < value == upper == 1


@pytest.mark.parametrize("bad", [{"summaries": None}, {"resamples": 0}, {"confidence": 95}])
def test_intervals_refuse_what_can_give_none(bad):
    with pytest.raises(mf.InputError):
        mf.extract_intervals([1, 2], measures="max", **bad)
