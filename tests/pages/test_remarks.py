import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from metafeatures import Dataset
from metafeatures.reports.columns import own_columns
from metafeatures.reports.remarks import explained_share, rank_correlations, remarks

N = 400


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(N, 3)), columns=["a", "b", "c"])
    table["town"] = rng.choice(list("pqrstuvw"), N)
    return table.assign(paid=np.where(table["a"] + rng.normal(size=N) > 0, "yes", "no"))


def said(table, target="paid"):
    data = Dataset(table, target)
    return [" - ".join(remark) for remark in remarks(own_columns(table, data, target, {}), data)]


def test_an_ordinary_table_gets_no_remark(table):
    assert said(table) == said(table, "c") == []
    assert said(table[:12])[0].startswith("Few rows")


def test_copies_are_named(table):
    table["b_again"] = table["b"]
    table["c_grams"] = 1e9 - 1000 * table["c"] + 1e-4 * table["a"]
    table["town_code"] = table["town"].map(ord)
    assert said(pd.concat([table, table[:40]], ignore_index=True))[0].startswith(
        "Copied rows - Copies make up 40 of the 440 rows"
    )
    assert said(table) == [
        "Copied columns - 'b' and 'b_again' hold the same values, or a recoding.",
        "Copied columns - 'town' and 'town_code' hold the same values, or a recoding.",
        "Nearly copies - 'c' and 'c_grams' have a rank correlation of -1.000.",
    ]


def test_columns_that_say_little_are_named(table):
    table["flag"] = np.arange(N) < 4
    table["unit"] = "kg"
    table["nothing"] = np.nan
    table["b"] = table["b"].where(np.arange(N) % 2 == 0)
    table.loc[0, "c"] = 1e6
    assert said(table) == [
        "Empty - Every cell is missing in 'nothing'.",
        "Constant - There is only one value in 'unit'.",
        "Nearly constant - One value nearly fills 'flag' (99%).",
        "Often missing - Many cells are missing in 'b' (50%).",
        f"Long tails - A few values lie far out in 'c' (skewness {N**0.5 - 3 / N**0.5:.1f}).",
    ]


@pytest.mark.parametrize(
    "leak",
    [
        lambda paid, noise: 10 * paid + noise,
        lambda paid, noise: noise.where(paid),
        lambda paid, noise: (paid ^ (paid.index < 3)).map({True: "closed", False: "open"}),
    ],
)
def test_a_leak_is_named_in_any_form(leak, table):
    noise = pd.Series(np.random.default_rng(1).normal(size=N))
    first = said(table.assign(later=leak(table["paid"] == "yes", noise)))[0]
    assert first.startswith("A possible leak - 'later' alone explains 9")


def test_a_leak_of_a_quantity_and_of_the_target_itself(table):
    assert said(table.assign(log=np.exp(table["c"] / 9)), "c")[0].startswith("A possible leak")
    assert said(table.assign(twin=table["paid"])) == ["Left out - 'twin': it is the target."]


def test_the_explained_share_is_near_the_true_one():
    x, noise, unrelated = np.random.default_rng(0).normal(size=(3, 4000))
    data = Dataset(x[:, None], x + noise)
    assert explained_share(x, data) == pytest.approx(0.48, abs=0.04)  # 6 asin(1/4) / pi.
    assert explained_share(unrelated, data) == pytest.approx(0, abs=0.04)
    by_class = Dataset(x[:, None], np.arange(4000) < 2000)
    assert explained_share(np.zeros(4000), by_class) == pytest.approx(0, abs=0.04)


def test_rank_correlations_are_scipys():
    columns = np.random.default_rng(0).integers(0, 9, (60, 4)).cumsum(axis=1).astype(float)
    np.testing.assert_allclose(rank_correlations(columns), spearmanr(columns).statistic)
    columns[:30, 0] = columns[30:, 1] = np.nan
    assert np.isnan(rank_correlations(columns)[0, 1])


def test_a_likely_target(table):
    assert "'paid' may be the target, as it is the last" in said(table, None)[0]
    named = said(table.rename(columns={"town": "Customer churn"}), None)[0]
    assert named.endswith("by its name. If so, pass --target 'Customer churn'.")
