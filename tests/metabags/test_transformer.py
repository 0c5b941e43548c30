import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from metafeatures.metabags import RowMetaFeatures
from metafeatures.metabags.landmarkers import LANDMARKERS

STILL = np.zeros((1, 1))


def describer(*experts, **settings):
    return RowMetaFeatures(*experts, **settings).set_output(transform="pandas")


def test_scikit_learns_checks():
    differ = dict.fromkeys(
        ["check_transformer_general", "check_transformer_data_not_an_array"],
        "fit_transform is out of fold, so it differs from transform",
    )
    model = RowMetaFeatures([Ridge()], landmarkers=["cart"], cv=2)
    check_estimator(model, expected_failed_checks=differ, on_skip=None)


def test_all_three_kinds_are_named_and_base_columns_keep_their_units(untidy, experts):
    X, y = untidy
    model = describer(experts)
    table = model.fit_transform(X, y)
    names = model.columns_.reset_index().groupby(["kind", "model"])["name"].agg(" ".join)
    assert names["performance"].index.tolist() == sorted([*experts, *LANDMARKERS])
    assert (
        names["performance", "line"]
        == "line.prediction line.lead line.mean line.sd line.q1 line.q3"
    )
    assert names["local"].tolist() == [
        "cart.leaf_depth cart.leaf_rows cart.leaf_variance",
        "mars.edge_distance mars.interval_width mars.interval_mass",
        "neighbour.distance",
    ]
    assert table.index.equals(X.index)
    assert np.isfinite(table).all(axis=None)
    assert (table["size"] - X["size"]).abs().max() < 1e-6
    assert table["colour_red"].tolist() == (X["colour"] == "red").tolist()


def test_training_rows_are_described_by_models_that_never_saw_them():
    rng = np.random.default_rng(0)
    X, y = scale(rng.normal(size=(60, 3))), rng.normal(size=60)
    model = describer({"three": KNeighborsRegressor(3)}, seed=4)
    table, folds = model.fit_transform(X, y), KFold(5, shuffle=True, random_state=4)
    for name, k in ("three", 3), ("neighbour", 1):
        expected = cross_val_predict(KNeighborsRegressor(k), X, y, cv=folds)
        assert table[f"{name}.prediction"].to_numpy() == pytest.approx(expected, abs=1e-5)
    assert (table["neighbour.distance"] > 0).all()
    assert (model.transform(X)["neighbour.distance"] == 0).all()


def test_splits_by_group_keep_a_rows_twin_out():
    X, y = np.arange(40.0)[:, None] // 2, np.arange(40.0)
    splits = list(GroupKFold(4).split(X, groups=X[:, 0]))
    assert describer([Ridge()], cv=splits).fit_transform(X, y)["neighbour.distance"].min() > 0
    assert describer([Ridge()]).fit_transform(X, y)["neighbour.distance"].min() == 0


def test_the_noise_is_in_standard_deviations_and_spares_categories():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(0, 50, 80), "flag": rng.integers(2, size=80)})
    X["kind"] = rng.choice(list("abc"), 80)
    y = X["x"] + 1000 * X["flag"] + 1000 * (X["kind"] == "a")
    experts = {"line": LinearRegression(), "zero": DummyRegressor(strategy="constant", constant=0)}
    row = describer(experts, n_copies=4000, noise=0.2).fit(X, y).transform(X[:1]).iloc[0]
    spread = 0.2 * X["x"].std(ddof=0)
    assert row[["line.prediction", "line.mean"]].tolist() == pytest.approx([y[0]] * 2, abs=1e-3)
    assert row[["line.lead", "zero.lead"]].tolist() == pytest.approx(
        [y[0] / 2, -y[0] / 2], abs=1e-3
    )
    found = row["line.sd"], row["line.q3"] - y[0], y[0] - row["line.q1"]
    assert found == pytest.approx((spread, 0.6745 * spread, 0.6745 * spread), rel=0.07)


def test_kinds_can_be_left_out_and_an_expert_may_have_a_landmarkers_name():
    X = np.arange(20.0)[:, None]
    model = RowMetaFeatures({"lasso": Lasso()}, landmarkers=["lasso"], n_copies=0).fit(X, X[:, 0])
    assert " ".join(model.get_feature_names_out()) == (
        "0 lasso.prediction lasso.lead lasso_landmarker.prediction lasso_landmarker.lead"
    )


@pytest.mark.parametrize("name", LANDMARKERS)
@pytest.mark.parametrize("noise", [0.05, 1])
def test_a_landmarkers_shortcut_equals_predicting_each_copy(name, noise):
    rng = np.random.default_rng(0)
    X, new, shifts = rng.normal(size=(3, 80, 3)) * np.array([2, 1, noise])[:, None, None]
    y, shifts[0] = np.abs(X[:, 0]) + X[:, 1], 0
    landmarker = LANDMARKERS[name](X, y)
    model = getattr(landmarker, "model", None) or KNeighborsRegressor(1).fit(X, y)
    view = landmarker.view(new, shifts[:9])
    assert (
        pytest.approx(np.array([model.predict(new + s) for s in shifts[:9]])) == view.predictions.T
    )
    if name == "neighbour":
        assert view.local["distance"] == pytest.approx(cdist(new, X).min(axis=1))


def test_the_leaf_around_a_row():
    x = np.arange(36.0)
    y = np.select([x < 10, x < 22], [0, 10], 100 + (-1) ** x)
    local = LANDMARKERS["cart"](x[:, None], y).view(np.array([[3.0], [30.0]]), STILL).local
    assert {name: values.tolist() for name, values in local.items()} == {
        "leaf_depth": [2, 1],
        "leaf_rows": [10, 14],
        "leaf_variance": [0, 1],
    }


def test_the_interval_around_a_row():
    x = np.arange(101.0)
    landmarker = LANDMARKERS["mars"](x[:, None], np.abs(x - 30))
    local = landmarker.view(np.array([[10.0], [95.0], [103.0]]), STILL).local
    assert local["edge_distance"] == pytest.approx([10, 5, -3])
    assert local["interval_width"] == pytest.approx([30, 70, 70])
    assert local["interval_mass"] == pytest.approx(np.array([30, 71, 71]) / 101)
