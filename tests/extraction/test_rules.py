"""Dates, copies of rows, samples and the names of per-column outputs."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import metafeatures as mf
from metafeatures.extraction import progress


@pytest.mark.parametrize("unit", [1, 1e-4])
def test_a_random_date_swamps_no_other_column(unit):
    X, y = load_iris(return_X_y=True, as_frame=True)
    days = pd.to_datetime(np.random.default_rng(0).integers(20_000, size=150), unit="D")
    scores = mf.extract((X * unit).assign(day=days), y, measures="one_nn.mean,naive_bayes.mean")
    assert (scores > 0.9).all()


@pytest.mark.parametrize("max_rows", [None, 200])
def test_copies_of_rows_flatter_no_model(max_rows):
    X, y = mf.load_example()
    rows = np.arange(300).repeat(3)
    request = {"measures": "one_nn,naive_bayes,n1,n3,leaves", "max_rows": max_rows}
    copied = mf.extract(X.iloc[rows], y.iloc[rows], **request)
    pd.testing.assert_series_equal(copied, mf.extract(X, y, **request))
    assert copied.attrs["notes"][0].startswith("600 of the 900 rows are copies.")


def test_a_copy_is_counted_and_gets_its_originals_value():
    X, y = mf.load_example()
    rows = np.r_[0:300, 40:0:-1]
    found = mf.extract(X.iloc[rows], y.iloc[rows], measures="nr_inst,n2", summaries=None)
    assert found["nr_inst"] == 340
    once = mf.extract(X, y, measures="n2", summaries=None)["n2"]
    np.testing.assert_array_equal(found["n2"], once[rows])


def test_repeats_among_a_few_categories_are_no_copies():
    X = np.random.default_rng(0).choice(list("abc"), (500, 4))
    assert mf.Dataset(X, X[:, 0] == X[:, 1]).sample.n_rows == 500


@pytest.mark.parametrize(("cost", "n_rows"), [("linear", 50), ("model", 20), ("quadratic", 20)])
def test_only_linear_measures_see_every_row(cost, n_rows):
    @mf.measure(cost=cost)
    def seen(data: mf.Dataset) -> float:
        return data.n_rows

    sizes = [mf.extract(np.arange(50), measures=seen, max_rows=m).item() for m in (20, None)]
    assert sizes == [n_rows, 50]


SHOPS = pd.DataFrame(
    {
        "town": ["b", "a", "a", None, "c", "a"],
        "sales": [9.0, 1, 4, 4, 7, 5],
        "id": list("uvwxyz"),
        "staff": [1, 2, 2, 1, 3, 3],
        "rent": [2.0, 8, 3, 1, 9, 7],
    }
)


def whole(name, table=SHOPS):
    return mf.extract(table, measures=name, summaries=None)[name]


def test_per_column_outputs_carry_names_in_the_callers_order():
    means = {"sales": 5, "staff": 2, "rent": 5, "town=a": 0.6, "town=b": 0.2, "town=c": 0.2}
    pd.testing.assert_series_equal(whole("mean"), pd.Series(means))
    assert whole("distinct_values").to_dict() == {"sales": 5, "staff": 3, "rent": 6}
    assert whole("attr_ent").index.tolist() == ["town", "sales", "staff", "rent"]
    assert whole("sparsity").index.tolist() == ["town", "sales", "staff", "rent"]
    assert whole("cardinality").to_dict() == {"town": 3}


def test_per_pair_outputs_carry_both_names():
    found, expected = whole("cor"), SHOPS[["sales", "staff", "rent"]].corr().abs()
    assert found.index[:3].tolist() == [("staff", "sales"), ("rent", "sales"), ("rent", "staff")]
    assert found.iloc[:3].tolist() == pytest.approx([expected.loc[at] for at in found.index[:3]])
    assert found.index[-1] == ("town=(missing)", "town=c")

    nested = pd.DataFrame({"coarse": list("xxyy"), "fine": list("uuvw")})
    for table in (nested, nested[["fine", "coarse"]]):
        taus = whole("attr_conc", table).round(4).to_dict()
        assert taus == {("coarse", "fine"): 1, ("fine", "coarse"): 0.6}


@pytest.mark.parametrize("group", ["default", "info-theory", "statistical"])
def test_mfe_refuses_more_levels_than_it_can_cross(group):
    X = pd.DataFrame({"size": np.arange(20_000) / 3, "code": np.arange(20_000).astype(str)})
    with pytest.raises(mf.InputError, match="Column 1 has 20,000 levels; the limit is 10,000"):
        mf.MFE(groups=group).fit(X, np.arange(20_000) % 2).extract()


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_call_shows_progress_in_a_terminal(monkeypatch, is_terminal):
    screen = type("Screen", (io.StringIO,), {"isatty": lambda _: is_terminal})()
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    mf.extract([1, 2], measures="nr_inst,nr_attr")
    assert ("Measuring: 0/2" in screen.getvalue()) == is_terminal
