import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from metafeatures import Dataset, Undefined
from metafeatures.catalogue import load_measure


def compute(name, X, y=None, **settings):
    return load_measure(name)(Dataset(X, y), **settings)


def tau(a, b):
    def impurity(values):
        return 1 - (values.value_counts(normalize=True) ** 2).sum()

    return 1 - a.groupby(b).transform(impurity).mean() / impurity(a)


def test_gaps_are_left_out_of_the_tables():
    rng = np.random.default_rng(0)
    y = pd.Series(rng.integers(0, 3, 200))
    column = (y + rng.integers(0, 2, 200)).where(rng.random(200) > 0.2 * y)
    table = pd.DataFrame({"a": column.astype("category"), "empty": np.nan})
    a, b = column.dropna(), y[column.notna()]
    information = mutual_info_score(a, b) / np.log(2)
    entropy = stats.entropy(a.value_counts(), base=2)
    expected = {
        "attr_ent": [entropy, np.nan],
        "joint_ent": [stats.entropy(pd.crosstab(a, b).to_numpy().ravel(), base=2), np.nan],
        "mut_inf": [information, np.nan],
        "class_conc": [tau(a, b), np.nan],
        "eq_num_attr": stats.entropy(y.value_counts(), base=2) / information,
        "ns_ratio": entropy / information - 1,
    }
    for name, value in expected.items():
        np.testing.assert_allclose(compute(name, table, y), value, rtol=1e-5, err_msg=name)


def test_a_constant_column_cannot_be_predicted_and_predicts_nothing():
    table, y = [["x", "u"], ["x", "v"]] * 2, ["a", "b"] * 2
    np.testing.assert_allclose(compute("class_conc", table, y), [np.nan, 1], atol=1e-6)
    np.testing.assert_allclose(compute("attr_conc", table), [np.nan, 0], atol=1e-6)
    assert compute("mut_inf", table, y)[0] == 0


@pytest.mark.parametrize("name", ["eq_num_attr", "ns_ratio"])
def test_padding_does_not_pass_for_information(name):
    with pytest.raises(Undefined, match="no column tells"):
        compute(name, ["x"] * 4, ["a", "b"] * 2)


def test_padding_does_not_swamp_a_nearly_constant_column():
    y = pd.Series(np.arange(20_000) % 200)
    column = pd.Series(np.arange(20_000) == 0)
    assert compute("class_conc", column, y.astype("category")) == pytest.approx(
        [tau(column * 1, y)], rel=1e-4
    )


def test_attr_conc_draws_its_columns_by_the_seed():
    table = pd.DataFrame(np.random.default_rng(0).choice(list("xyz"), (50, 5)))
    a, b = (table[j] for j in np.random.RandomState(7).choice(5, 2, replace=False))
    found = load_measure("attr_conc")(Dataset(table, seed=7, keep_order=True), max_attr_num=2)
    np.testing.assert_allclose(found, [tau(a, b), tau(b, a)], atol=1e-6)


@pytest.mark.parametrize("scale", [1, 1e-9])
def test_equal_width_bins_agree_with_numpy(scale):
    rng = np.random.default_rng(0)
    column, y = rng.exponential(size=120) * scale, rng.integers(0, 2, 125)
    counts, edges = np.histogram(column, 5)
    table = np.column_stack([np.append(column, [np.nan] * 5), np.full(125, np.nan)])
    information = mutual_info_score(np.digitize(column, edges[1:-1]), y[:120]) / np.log(2)
    np.testing.assert_allclose(
        compute("equal_width_entropy", table), [stats.entropy(counts, base=2), np.nan]
    )
    np.testing.assert_allclose(
        compute("equal_width_information", table, y), [information, np.nan], atol=1e-6
    )
