import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import adjusted_mutual_info_score, mutual_info_score

from metafeatures import Dataset, InputError, Undefined
from metafeatures.catalogue import load_measure

N = 400
RNG = np.random.default_rng(0)
CODES = RNG.zipf(1.2, N) % 300
TABLE = pd.DataFrame(
    {
        "many": [f"shop {code:03}" for code in CODES],
        "number": RNG.normal(size=N),
        "coarse": np.array(["a", "b b", "ccc 3"])[CODES % 3],
        "gappy": RNG.choice(["x", "yy", None], N, p=[0.6, 0.25, 0.15]),
    }
)
FILLED = TABLE.drop(columns="number").fillna("~ sorts last")
QUANTITY = CODES % 3 + RNG.normal(size=N)
TARGETS = {
    "binary": (QUANTITY > 1) * 1,
    "classes": np.digitize(QUANTITY, [-0.5, 0.5, 2]),
    "regression": QUANTITY,
    "ratings": QUANTITY.clip(0, 3).round() + 0.5,
}


def entropy(column):
    return stats.entropy(pd.Series(column).value_counts())


def counts(column):
    return column.value_counts(dropna=False)


def tokens(column):
    return column.dropna().str.split().explode()


UNSUPERVISED = {
    "cardinality": lambda c: c.nunique(),
    "cardinality_ratio": lambda c: c.nunique() / N,
    "missing_level_share": lambda c: c.isna().mean(),
    "top_level_share": lambda c: counts(c).max() / N,
    "level_evenness": lambda c: stats.entropy(counts(c), base=len(counts(c))),
    "effective_levels": lambda c: np.exp(stats.entropy(counts(c))),
    "rare_level_share": lambda c: (counts(c) < 10).mean(),
    "rare_row_share": lambda c: counts(c)[counts(c) < 10].sum() / N,
    "unseen_rate": lambda c: (~c.duplicated(keep=False)).mean(),
    "count_collisions": lambda c: counts(c).duplicated().mean(),
    "redundancy": lambda c: max(
        mutual_info_score(FILLED[c.name], FILLED[other]) / entropy(FILLED[c.name])
        for other in FILLED.columns.drop(c.name)
    ),
    "text_length": lambda c: c.str.len().mean(),
    "text_length_sd": lambda c: c.str.len().std(ddof=0),
    "tokens_per_cell": lambda c: len(tokens(c)) / c.count(),
    "distinct_tokens": lambda c: tokens(c).nunique(),
    "digit_token_share": lambda c: tokens(c).str.contains(r"\d").mean(),
}


@pytest.mark.parametrize("name", UNSUPERVISED)
def test_level_statistics_agree_with_pandas(name):
    assert TABLE["many"].nunique() > 100  # More than the views keep.
    expected = [UNSUPERVISED[name](TABLE[column]) for column in FILLED]
    np.testing.assert_allclose(load_measure(name)(Dataset(TABLE)), expected, atol=1e-12)


def brute_force(column, y):
    is_quantity = y.dtype == float
    labels = pd.qcut(y, 10, labels=False) if len(set(y)) > 10 else y.astype(int)
    Y = pd.DataFrame(y) if is_quantity else pd.get_dummies(y, dtype=float)
    u, k, total = column.nunique(), len(set(labels)), ((Y - Y.mean()) ** 2).to_numpy().sum()
    sizes, level = column.map(column.value_counts()), Y.groupby(column)
    chi_squared = stats.chi2_contingency(pd.crosstab(column, labels), correction=False).statistic
    excess = max(0, chi_squared / N - (u - 1) * (k - 1) / (N - 1))
    within = ((Y - level.transform("mean")) ** 2).to_numpy().sum()
    encoded = (level.transform("sum") - Y + 10 * Y.mean()).div(sizes - 1 + 10, axis=0)

    def signal(x):
        squares = [stats.spearmanr(x, Y[j]).statistic ** 2 for j in Y]
        return np.average(squares, weights=Y.var()) ** 0.5

    return {
        "theils_u": mutual_info_score(column, labels) / entropy(labels),
        "adjusted_information": adjusted_mutual_info_score(column, labels),
        "cramers_v": (excess / min(m - (m - 1) ** 2 / (N - 1) - 1 for m in (u, k))) ** 0.5,
        "eta_squared": 1 - within / total,
        "epsilon_squared": 1 - (within / (N - u)) / (total / (N - 1)),
        "target_encoding_r2": 1 - ((Y - encoded) ** 2).to_numpy().sum() / total,
        "order_signal": signal(pd.factorize(column, sort=True)[0]),
        "count_signal": signal(sizes),
    }


@pytest.mark.parametrize("target", TARGETS)
def test_association_with_the_target_agrees_with_brute_force(target):
    y = TARGETS[target]
    expected = pd.DataFrame([brute_force(FILLED[column], y) for column in FILLED])
    data = Dataset(TABLE, y + 10**9)
    for name in expected:
        np.testing.assert_allclose(
            load_measure(name)(data), expected[name], atol=1e-7, err_msg=name
        )


def test_redundancy_of_a_wide_table_is_exact_for_the_drawn_columns_and_low_for_the_rest():
    data = Dataset(np.random.default_rng(1).choice(list("abc"), (40, 12)))
    exact, drawn = (load_measure("redundancy")(data, max_attr_num=cap) for cap in (None, 3))
    assert np.isclose(drawn, exact).sum() >= 3
    assert ((drawn > 0) & (drawn < exact + 1e-12)).all()


@pytest.mark.parametrize(
    ("name", "X", "y", "reason"),
    [
        ("cardinality", [1, 2], None, "no categorical column"),
        ("redundancy", ["x", "y"], None, "only one categorical column"),
        ("eta_squared", ["x", "y"], ["a", "a"], "target is constant"),
    ],
)
def test_undefined_measures_say_why(name, X, y, reason):
    with pytest.raises(Undefined, match=reason):
        load_measure(name)(Dataset(X, y))


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("rare_row_share", "min_count"),
        ("target_encoding_r2", "smoothing"),
        ("redundancy", "max_attr_num"),
    ],
)
def test_bad_settings_are_named(name, setting):
    with pytest.raises(InputError, match=setting):
        load_measure(name)(Dataset(TABLE, QUANTITY), **{setting: 0})
