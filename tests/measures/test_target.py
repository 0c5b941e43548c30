import numpy as np
import pytest
from scipy import stats

import metafeatures as mf
from metafeatures.catalogue import load_measure


@pytest.mark.parametrize("offset", [0, -1e9])
def test_statistics_agree_with_scipy(offset):
    y = np.random.default_rng(0).lognormal(2, size=200).round()
    lower, upper = np.percentile(y, [25, 75])
    found = mf.extract(np.arange(200), y + offset, task="regression", measures="target")
    assert found.to_dict() == pytest.approx(
        {
            "target_mean": y.mean() + offset,
            "target_sd": y.std(ddof=1),
            "target_variation": y.std(ddof=1) / abs(y.mean() + offset),
            "target_skewness": stats.moment(y, 3) / y.std(ddof=1) ** 3,
            "target_kurtosis": stats.moment(y, 4) / y.std(ddof=1) ** 4 - 3,
            "target_outlier_share": np.mean(abs(y - (lower + upper) / 2) > 2 * (upper - lower)),
            "target_distinct_share": len(set(y)) / 200,
            "target_mode_share": stats.mode(y).count / 200,
        }
    )


@pytest.mark.parametrize(
    ("name", "y", "reason"),
    [
        ("target_variation", [0.1, 0.2, -0.3], "mean is 0"),
        ("target_skewness", [0.1, 0.1, 0.1], "do not vary"),
        ("target_sd", [0.5], "at least 2 values"),
    ],
)
def test_undefined_statistics_say_why(name, y, reason):
    with pytest.raises(mf.Undefined, match=reason):
        load_measure(name)(mf.Dataset(y, y, task="regression"))
