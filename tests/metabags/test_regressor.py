import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor, StackingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from metafeatures import InputError, MetaBagsRegressor
from metafeatures.learners import with_preprocessing
from metafeatures.metabags import default_experts, transformer
from metafeatures.metabags.bag import convex_stack

X20 = np.arange(40.0).reshape(20, 2)
Y20 = X20[:, 0] - 5


def constant(value):
    return DummyRegressor(strategy="constant", constant=value)


class Broken(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.full(len(X), np.nan)


def test_scikit_learns_checks():
    model = MetaBagsRegressor([Ridge(), DummyRegressor()], n_trees=3, landmarkers=["cart"], cv=2)
    check_estimator(model, on_skip=None)


def test_the_default_experts_on_an_untidy_table(untidy):
    X, y = untidy
    model = MetaBagsRegressor(cv=2, n_trees=30).fit(X[:110], y[:110] + 1e9)
    assert list(model.experts_) == ["svr", "pursuit", "forest", "boosting"]
    assert model.score(X[110:], y[110:] + 1e9) > 0.7
    assert np.isfinite(model.predict(X[:2].assign(colour="purple", size=np.inf))).all()
    assert model.predict(X)[:3].tolist() == [model.predict(X[i : i + 1])[0] for i in range(3)]


def test_a_large_tables_forest_is_bounded():
    assert default_experts(100_000)["forest"].regressor.max_samples == 0.2


@pytest.mark.parametrize("settings", [{}, {"blend": False, "max_samples": 0.1}, {"n_trees": 1}])
def test_a_prediction_is_a_weighted_mean_of_the_experts(untidy, experts, settings):
    X, y = untidy
    model = MetaBagsRegressor(experts, **{"n_trees": 20} | settings).fit(X, y)
    weights, each, found = model.expert_weights(X), model.expert_predictions(X), model.predict(X)
    assert weights.index.equals(X.index)
    assert weights.to_numpy().min() >= 0
    assert weights.sum(axis=1).to_numpy() == pytest.approx(1)
    assert (weights * each).sum(axis=1).to_numpy() == pytest.approx(found)
    assert ((each.min(axis=1) <= found) & (found <= each.max(axis=1))).all()
    chosen = np.array([tree.predict(model.meta_features(X)) for tree in model.bag_.trees])
    share, fixed = model.tree_share_, model.stack_weights_["steps"]
    expected = share * chosen.mean(axis=0) + (1 - share) * fixed
    assert weights["steps"].to_numpy() == pytest.approx(expected)


def test_a_lone_expert_is_reproduced_exactly(untidy):
    X, y = untidy
    forest = RandomForestRegressor(3, random_state=1)
    expected = with_preprocessing(forest).fit(X, y).predict(X)
    assert (MetaBagsRegressor([forest], n_trees=5).fit(X, y).predict(X) == expected).all()


@pytest.mark.parametrize("blend", [True, False])
def test_an_expert_best_on_every_row_is_reproduced_though_a_mix_would_beat_it(blend):
    experts = [constant(-2), constant(1), constant(3)]
    model = MetaBagsRegressor(experts, n_trees=5, blend=blend).fit(X20, Y20 / 1000)
    assert model.predict(X20).tolist() == [1] * 20
    assert model.tree_text() == "always: DummyRegressor_2 (20)"
    assert model.meta_feature_importances_.sum() == 0


def test_batch_order_threads_and_pickling_change_nothing(untidy, experts, monkeypatch):
    X, y = untidy
    model = MetaBagsRegressor(experts, n_trees=20, perturb_experts=True)
    weights, found = model.fit(X, y).expert_weights(X), model.predict(X)
    assert pd.concat(model.expert_weights(X[i : i + 1]) for i in range(9)).equals(weights[:9])
    assert pickle.loads(pickle.dumps(model)).predict(X[::-1])[::-1] == pytest.approx(found, 1e-12)
    monkeypatch.setattr(transformer, "_BLOCK_CELLS", 5000)
    assert model.set_params(n_jobs=2).fit(X, y).expert_weights(X).equals(weights)
    assert not model.set_params(seed=1).fit(X, y).expert_weights(X).equals(weights)
    assert experts["steps"].random_state is None


def test_the_explanations_name_what_decides():
    X = pd.DataFrame({"year": np.arange(1950, 2050), "noise": np.arange(100) % 7})
    experts = {"low": constant(0), "high": constant(10)}
    model = MetaBagsRegressor(experts, n_trees=10, landmarkers=[])
    model.fit(X, 10 * (X["year"] >= 2010))
    assert model.tree_text() == "year <= 2009.5: low (60)\nyear > 2009.5: high (40)"
    assert model.tree_text(9).startswith("year <= 20")
    assert model.meta_feature_importances_.iloc[:1].to_dict() == {"year": 1}
    assert model.expert_errors_.tolist() == pytest.approx([40**0.5, 60**0.5])
    assert model.stack_weights_.tolist() == pytest.approx([0.6, 0.4])
    assert model.predict(X.iloc[[0, -1]]) == pytest.approx([0, 10], abs=0.5)
    with pytest.raises(InputError, match="numbered 0 to 9"):
        model.tree_text(10)


def test_it_beats_stacking_where_each_expert_has_its_regime():
    experts = {
        f"line in x{column}": make_pipeline(
            make_column_transformer(("passthrough", [column])), Ridge()
        )
        for column in (1, 2)
    }
    X = np.random.default_rng(0).uniform(-1, 1, (1200, 5))
    y = np.where(X[:, 0] > 0, X[:, 1], X[:, 2])
    models = MetaBagsRegressor(experts, n_trees=30), StackingRegressor(list(experts.items()))
    ours, stacked = (1 - m.fit(X[:600], y[:600]).score(X[600:], y[600:]) for m in models)
    oracle = np.where(X[:, 0] > 0, *models[0].expert_predictions(X).to_numpy().T)
    assert ours == pytest.approx(1 - r2_score(y[600:], oracle[600:]), rel=0.05)
    assert ours < 0.9**2 * stacked


def test_the_trees_are_set_aside_where_fixed_weights_are_right():
    rng = np.random.default_rng(0)
    model = MetaBagsRegressor([constant(-1), constant(1)], n_trees=20, landmarkers=[])
    assert model.fit(rng.normal(size=(1000, 2)), rng.normal(0, 0.1, 1000)).tree_share_ < 0.1


@pytest.mark.parametrize("seed", range(5))
def test_the_stack_is_what_a_general_solver_finds(seed):
    rng = np.random.default_rng(seed)
    errors = (rng.normal(size=(30, 4)) @ rng.normal(1, 1, (4, 4)))[:, [0, 1, 2, 3, 3]]

    def loss(weights):
        return np.mean((errors @ weights) ** 2)

    total = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
    best = minimize(loss, np.full(5, 0.2), bounds=[(0, 1)] * 5, constraints=total, tol=1e-10)
    assert loss(convex_stack(errors * 1e-9)) == pytest.approx(best.fun, rel=1e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[1, 2, 3, 4, 9], [0.1] * 5])
def test_five_rows_of_text_are_enough(experts, y):
    X = pd.DataFrame({"kind": list("aabbc")})
    found = MetaBagsRegressor(experts, n_trees=3, cv=10).fit(X, y).predict(X)
    assert min(y) - 1e-9 <= found.min() <= found.max() <= max(y) + 1e-9


def test_experts_are_named_by_their_class():
    experts = [make_pipeline(StandardScaler(), Ridge()), ("plain", LinearRegression())]
    assert list(MetaBagsRegressor(experts, n_trees=1).fit(X20, Y20).experts_) == ["Ridge", "plain"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"experts": []}, "experts is empty"),
        ({"experts": [Ridge]}, "must be an estimator instance"),
        ({"experts": ["svr"]}, "must be an estimator instance"),
        ({"experts": [LogisticRegression()]}, "not for regression"),
        ({"experts": [Ridge(), Ridge(), ("Ridge_1", Ridge())]}, "Two experts are called"),
        ({"experts": [Broken()]}, "'Broken' predicts NaN"),
        ({"landmarkers": ["marz"]}, "Did you mean 'mars'"),
        ({"landmarkers": "mars"}, "list of names"),
        ({"n_trees": 0}, "n_trees must be a whole number of at least 1"),
        ({"min_leaf": 0.1}, "min_leaf must be a whole number"),
        ({"max_samples": 50}, "max_samples must be a number from 0 to 1"),
        ({"noise": np.nan}, "noise must be a number of 0 or more"),
        ({"seed": None}, "seed must be a whole number"),
        ({"cv": 1}, "cv must be a whole number of at least 2"),
        ({"cv": TimeSeriesSplit()}, "exactly once"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        MetaBagsRegressor(**settings).fit(X20, Y20)


@pytest.mark.parametrize(
    ("n_rows", "y", "message"),
    [
        (5, pd.array([1, 2, None, 4, 5], "Int64"), "n_samples=4"),
        (5, list("abcde"), "does not fit a column of numbers"),
        (5, [1, 2], "5 rows, but y has 2"),
        (4, [1, 2, 3, 4], "needs 5 rows"),
    ],
)
def test_bad_targets(n_rows, y, message):
    with pytest.raises(InputError, match=message):
        MetaBagsRegressor().fit(X20[:n_rows], y)


def test_an_experts_own_error_names_it():
    with pytest.raises(ValueError, match="valid range") as caught:
        MetaBagsRegressor({"counts": PoissonRegressor()}).fit(X20, Y20)
    assert "the expert 'counts'" in caught.value.__notes__[0]
