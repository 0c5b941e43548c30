import numpy as np
import pytest
from scipy import stats

from metafeatures import InputError, Undefined
from metafeatures.catalogue import load_summary

VALUES = np.random.default_rng(0).exponential(size=38).round(1) - 0.5
QUARTERS = [0, 0.25, 0.5, 0.75, 1]
N = len(VALUES)


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("mean", {}, np.mean(VALUES)),
        ("median", {}, np.median(VALUES)),
        ("min", {}, np.min(VALUES)),
        ("max", {}, np.max(VALUES)),
        ("range", {}, np.ptp(VALUES)),
        ("sum", {}, np.sum(VALUES)),
        ("count", {}, N),
        ("iq_range", {}, stats.iqr(VALUES)),
        ("sd", {"ddof": 0}, np.std(VALUES)),
        ("var", {"ddof": 2}, np.var(VALUES, ddof=2)),
        ("skewness", {"method": 1}, stats.skew(VALUES)),
        ("skewness", {"method": 2}, stats.skew(VALUES, bias=False)),
        ("skewness", {"bias": False}, stats.skew(VALUES, bias=False) * (1 - 1 / N) ** 1.5),
        ("kurtosis", {"method": 2}, stats.kurtosis(VALUES, bias=False)),
        ("kurtosis", {"method": 1, "bias": False}, stats.kurtosis(VALUES, bias=False)),
        ("kurtosis", {}, stats.moment(VALUES, 4) / np.var(VALUES, ddof=1) ** 2 - 3),
        ("quantiles", {"numpy_interpolation": "lower"}, np.sort(VALUES)[[0, 9, 18, 27, 37]]),
        ("quantiles", {"package": "scipy"}, stats.mstats.mquantiles(VALUES, QUARTERS)),
        (
            "quantiles",
            {"package": "scipy", "scipy_alphap": 0, "scipy_betap": 1},
            stats.mstats.mquantiles(VALUES, QUARTERS, alphap=0, betap=1),
        ),
        ("histogram", {}, np.histogram(VALUES)[0] / N),
        ("histogram", {"bins": 7, "normalize": False}, np.histogram(VALUES, 7)[0]),
        ("powersum", {"p": [1, 3]}, [VALUES.sum(), (VALUES**3).sum()]),
        ("pnorm", {"p": [0, 1]}, [np.count_nonzero(VALUES), abs(VALUES).sum()]),
    ],
)
def test_summaries_skip_undefined_elements_and_agree_with_scipy(name, settings, expected):
    found = load_summary(name)([np.nan, *VALUES, np.inf], **settings)
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, np.asarray(expected))


@pytest.mark.parametrize("name", ["sd", "skewness", "kurtosis"])
def test_an_offset_loses_nothing(name):
    whole = np.round(VALUES * 10)
    assert load_summary(name)(whole + 1e12) == pytest.approx(load_summary(name)(whole), rel=1e-12)


def test_equal_values_have_no_spread_and_no_shape():
    assert load_summary("sd")([0.1] * 7) == 0
    assert load_summary("histogram")([1e17] * 3).tolist() == [0] * 5 + [1] + [0] * 4
    with pytest.raises(Undefined, match="do not vary"):
        load_summary("skewness")([0.3, 0.3, 0.1 + 0.2])


def test_too_few_values():
    assert load_summary("count")([np.nan]) == 0
    assert load_summary("kurtosis")([1, 2, 3], method=2) == pytest.approx(-1.5)
    for name in ("sd", "var"):
        with pytest.raises(Undefined, match="at least 2"):
            load_summary(name)([1])


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("skewness", "method", 4),
        ("histogram", "bins", 0),
        ("pnorm", "p", -1),
        ("quantiles", "package", "r"),
        ("quantiles", "numpy_interpolation", "cubic"),
    ],
)
def test_bad_settings_are_named(name, setting, value):
    with pytest.raises(InputError, match=setting):
        load_summary(name)(VALUES, **{setting: value})
