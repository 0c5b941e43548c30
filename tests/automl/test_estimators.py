"""The estimators as a user meets them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import randint
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import metafeatures as mf
from metafeatures import AutoMLClassifier, AutoMLRegressor

CHECKED = {"max_trials": 2, "learners": ["linear"], "cv": 0.3, "progress": False}


@parametrize_with_checks([AutoMLClassifier(**CHECKED), AutoMLRegressor(**CHECKED)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_a_raw_table_is_learned_and_new_levels_and_gaps_are_taken(orchard):
    X, y = orchard
    X = X.assign(id=[f"tree {i}" for i in X.index], farm="north")
    model = AutoMLClassifier(max_trials=5, cv=2).fit(X[:200], y[:200].mask(y.index[:200] < 3))
    assert model.score(X[200:], y[200:]) > 0.65
    assert model.notes_ == [
        "Dropped 3 of 200 rows: no target.",
        "Left out 'id': an identifier, as no value recurs.",
        "Left out as constant: farm.",
        "Validated on 2 folds.",
    ]
    assert list(model.archive_["status"]) == ["ok"] * 6
    assert model.leaderboard_["weight"].sum() == pytest.approx(1)
    assert model.leaderboard_["score"].is_monotonic_decreasing
    strange = X[:5].assign(soil="peat", age=np.nan, pruned=None, girth_cm=np.inf)
    restored = pickle.loads(pickle.dumps(model))
    assert np.array_equal(restored.predict_proba(strange), model.predict_proba(strange))
    assert model.predict_proba(X[:0]).shape == (0, 3)


def test_a_seed_and_a_trial_count_reproduce_with_any_number_of_workers(orchard, quick):
    X, y = orchard
    settings = {"max_trials": 11, "portfolio": None, "search_space": {"network__rounds": [3]}}
    one, two = (quick(n_jobs=n_jobs, **settings).fit(X, y) for n_jobs in (1, 2))
    assert one.archive_["learner"].nunique() > 4
    pd.testing.assert_frame_equal(*(m.archive_.drop(columns="seconds") for m in (one, two)))
    assert np.array_equal(one.predict_proba(X), two.predict_proba(X))
    other = quick(**settings | {"seed": 1, "max_trials": 1}).fit(X, y)
    assert other.archive_["configuration"][1] != one.archive_["configuration"][1]


def test_a_score_is_that_of_scikit_learns_own_cross_validation(orchard, quick):
    X, y = orchard[0][["age", "girth_cm"]], orchard[1]
    tree, cv = DecisionTreeClassifier(max_depth=3, random_state=0), KFold(4)
    metric = make_scorer(f1_score, labels=["prime"], average="macro", pos_label=None)
    model = quick(learners=tree, preprocessing="none", cv=cv, metric=metric, ensemble_size=1)
    model.fit(X, y)
    expected = f1_score(y == "prime", cross_val_predict(tree, X, y, cv=cv) == "prime")
    assert model.validation_score_ == pytest.approx(expected)
    assert len(model.archive_) == 2  # There is nothing else to try.


def test_the_model_of_a_time_series_is_fitted_to_every_row(quick):
    X = np.arange(60.0)[:, None]
    y = X[:, 0] ** 2
    settings = {"learners": [LinearRegression()], "preprocessing": "none", "ensemble_size": 1}
    model = quick(AutoMLRegressor, cv=TimeSeriesSplit(4), **settings).fit(X, y)
    assert model.predict(X) == pytest.approx(LinearRegression().fit(X, y).predict(X))


def test_a_large_offset_loses_nothing(quick):
    x = np.random.default_rng(0).normal(size=(200, 1))
    model = quick(AutoMLRegressor, learners=["forest", "boosting"]).fit(x + 1e9, x[:, 0] + 1e9)
    assert np.median(np.abs(model.predict(x + 1e9) - 1e9 - x[:, 0])) < 0.1


@pytest.mark.parametrize("learner", ["forest", "boosting"])
def test_one_wild_cell_does_not_hide_its_column(quick, learner):
    x = np.random.default_rng(0).normal(size=(200, 1))
    y, x[0] = x[:, 0] > 0, 1e12
    assert quick(learners=[learner], max_trials=1).fit(x, y).score(x, y) > 0.95


def test_with_a_runtime_each_learner_comes_early_and_large_tables_start_small(quick, monkeypatch):
    monkeypatch.setattr("metafeatures.automl.schedule.FIRST_ROWS", 250)
    X = np.random.default_rng(0).normal(size=(3000, 2))
    small = {"boosting__rounds": [5], "network__rounds": [1], "forest__n_estimators": [2]}
    small |= {"gaussian_process__max_rows": [50]}
    archive = quick(runtime=1000, max_trials=9, search_space=small).fit(X, X[:, 0] > 0).archive_
    assert list(archive["share"][1:3]) == [250 / 2100, 1]
    assert archive["learner"][1:8].nunique() == 5
    assert set(archive["status"]) == {"ok"}


def test_levels_that_say_nothing_do_not_leak_the_target(quick):
    rng = np.random.default_rng(0)
    X, y = (
        pd.DataFrame({"code": rng.integers(300, size=600).astype(str)}),
        rng.integers(2, size=600),
    )
    space = {"preprocessing__encoding": ["target"]}
    model = quick(metric="roc_auc", learners=["linear"], search_space=space, cv=3).fit(X, y)
    assert model.leaderboard_["score"].max() < 0.58


@pytest.mark.parametrize("cv", [3, 0.3])
def test_groups_keep_rows_of_a_subject_from_vouching_for_each_other(quick, cv):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)).repeat(5, axis=0), rng.integers(2, size=60).repeat(5)
    X += rng.normal(size=X.shape) / 100
    model = quick(learners=[KNeighborsClassifier(1)], max_trials=1, cv=cv)
    assert model.fit(X, y).validation_score_ > 0.95
    assert model.fit(X, y, groups=np.arange(60).repeat(5)).validation_score_ < 0.75


def test_extra_dimensions_and_a_transformation_reach_the_learner(orchard, quick):
    def powers_of_two(configuration):
        return configuration | {"knn__n_neighbors": 2 ** configuration["knn__n_neighbors"]}

    model = quick(
        learners={"knn": KNeighborsClassifier()},
        search_space={"knn__n_neighbors": randint(1, 6)},
        config_transform=powers_of_two,
        preprocessing="stability",
        ensemble_size=1,
        max_trials=20,
    ).fit(*orchard)
    tried = [found["knn__n_neighbors"] for found in model.archive_["configuration"][1:]]
    assert sorted(tried) == [2, 4, 8, 16, 32]
    ((pipeline, _),) = model.ensemble_.members
    assert pipeline.model.estimator.n_neighbors == model.best_params_["knn__n_neighbors"]


def test_the_users_pipeline_is_tuned_and_resamples_only_training_rows(orchard, quick):
    class OnlyPrime(BaseEstimator):
        def fit_resample(self, X, y):
            return X[y == "prime"], y[y == "prime"]

    numbers = make_column_transformer((SimpleImputer(), ["age", "sun_hours"]))
    steps = Pipeline([("numbers", numbers), ("sample", OnlyPrime()), ("pca", PCA())])
    space = {"preprocessing__pca__n_components": [1, 2]}
    model = quick(learners=[DecisionTreeClassifier()], preprocessing=steps, search_space=space)
    scores = model.fit(*orchard).archive_["score"][1:]
    assert list(scores) == pytest.approx([(orchard[1] == "prime").mean()] * 2, abs=0.02)


@pytest.mark.parametrize("metric", ["neg_log_loss", "balanced_accuracy", "auc"])
def test_a_class_of_one_row_suits_any_metric(orchard, quick, metric):
    X, y = orchard
    y = y.mask(y.index == 0, "odd")
    model = quick(metric=metric, learners=["linear", RidgeClassifier()], ensemble_size=3).fit(X, y)
    assert model.validation_score_ >= model.leaderboard_["score"].max() - 0.02
    assert model.predict_proba(X).shape == (300, 4)


def test_ordered_labels_are_sorted_as_scikit_learn_expects(orchard, quick):
    X, y = orchard
    ordered = y.astype(pd.CategoricalDtype(["table", "prime", "cider"], ordered=True))
    model = quick(learners=["linear"]).fit(X, ordered)
    assert list(model.classes_) == ["cider", "prime", "table"]
    assert model.score(X, y) > 0.6


def test_explainers_take_the_model(quick):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["used", "idle"])
    model = quick(AutoMLRegressor, learners=["linear"]).fit(X, 3 * X["used"])
    used, idle = permutation_importance(model, X, 3 * X["used"], n_repeats=1).importances_mean
    assert used > 1 > 0.1 > abs(idle)
    curve = partial_dependence(model, X, ["used"], grid_resolution=2)
    assert curve["average"][0] == pytest.approx(3 * curve["grid_values"][0], abs=0.5)


def test_a_stop_rule_sees_the_archive(orchard, quick):
    model = quick(learners=["linear"], max_trials=None, stop=lambda archive: len(archive) > 3)
    assert len(model.fit(*orchard).archive_) == 4


def test_the_nearest_portfolio_and_encoder_advice_can_be_asked_for(orchard, quick):
    space = {"preprocessing__encoding": ["advice"]}
    model = quick(portfolio="nearest", learners=["linear"], search_space=space).fit(*orchard)
    assert model.notes_ == ["Validated on a holdout of 90 rows."]
    assert model.validation_score_ > 0.6


@pytest.mark.parametrize("kind", [AutoMLClassifier, AutoMLRegressor])
def test_the_slow_learners_run_when_named(orchard, quick, kind):
    X, y = orchard
    model = quick(kind, learners=["svm", "elastic_net"], max_trials=3)
    archive = model.fit(X, y if kind is AutoMLClassifier else X["age"]).archive_
    assert set(archive["status"]) == {"ok"}
    assert archive["score"][1:3].min() > archive["score"][0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"runtime": -1}, "runtime must be a positive number of seconds"),
        ({"max_trials": 2.5}, "max_trials must be a positive whole number"),
        ({"min_share": 0}, "min_share must be above 0"),
        ({"seed": None}, "seed must be a whole number"),
        ({"stop": 3}, "stop must be a function"),
        ({"preset": "mlr3"}, "Unknown preset 'mlr3'"),
        ({"preprocessing": "ful"}, "Did you mean 'full'"),
        ({"metric": "acuracy"}, "Did you mean 'accuracy'"),
        ({"metric": "roc_auc"}, "For more than two classes, use 'auc'"),
        ({"metric": f1_score}, r"scorer\(estimator, X, y\)"),
        ({"learners": ["forrest"]}, "Did you mean 'forest'"),
        ({"learners": []}, "learners is empty"),
        ({"learners": ["linear", "linear"]}, "Two learners are called"),
        ({"learners": {"constant": RidgeClassifier()}}, "cannot be called 'constant'"),
        ({"learners": {"mine": "forest"}}, "keeps its name"),
        ({"learners": [RidgeClassifier]}, "must be an estimator instance"),
        ({"learners": [LinearRegression()]}, "not for classification"),
        ({"search_space": {"C": [1]}}, "LEARNER__SETTING"),
        ({"search_space": {"linear__C": 1}}, "a list of values"),
        ({"search_space": {"preprocessing__encoding": ["hot"]}}, "Unknown encoding 'hot'"),
        ({"search_space": {"r__alfa": [1]}, "learners": {"r": RidgeClassifier()}}, "'alpha'"),
        ({"portfolio": ["forest"]}, "a list of dictionaries"),
        ({"portfolio": "nearest", "preset": "mlr3automl"}, "only its static portfolio"),
        ({"config_transform": lambda configuration: None}, "must return a configuration"),
        ({"cv": 1}, "at least 2 folds"),
        ({"cv": KFold(1000)}, "Cannot split the rows"),
        ({"cv": []}, "at least one split"),
        ({"n_jobs": 0}, "n_jobs must be"),
    ],
)
def test_a_bad_setting_is_named(orchard, quick, settings, message):
    with pytest.raises(mf.InputError, match=message):
        quick(**settings).fit(*orchard)


def test_a_bad_target_is_named(orchard, quick):
    X, y = orchard
    for target, message in [
        (X["girth_cm"], "Use AutoMLRegressor"),
        (["a"] * 300, "only one class"),
    ]:
        with pytest.raises(mf.InputError, match=message):
            quick().fit(X, target)
    with pytest.raises(mf.InputError, match="groups has 2"):
        quick().fit(X, y, groups=[1, 2])
