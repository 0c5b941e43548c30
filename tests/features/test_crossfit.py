import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from sklearn.base import BaseEstimator
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from metafeatures import Feature, InputError
from metafeatures.validation import added_value, select_features
from metafeatures.validation.features.crossfit import CrossFit
from metafeatures.validation.features.problem import Problem
from metafeatures.validation.trials.examination import Examination
from metafeatures.validation.trials.judge import Judge
from metafeatures.validation.trials.ledger import Ledger, Opening


class GroupMeans(BaseEstimator):
    def fit(self, X, y):
        self.means = y.groupby(X.iloc[:, 0]).mean()

    def transform(self, X):
        return X.iloc[:, 0].map(self.means).fillna(0)


def test_no_row_sees_its_own_target():
    X, y = pd.DataFrame({"id": np.arange(50)}), pd.Series(np.arange(50) + 0.5)
    crossfit = CrossFit(Feature("id", GroupMeans()), Problem.of(X, y))
    assert crossfit.in_sample.id.tolist() == y.tolist()
    assert not crossfit.honest.to_numpy().any()


def test_a_feature_that_ignores_the_target_is_fitted_once(houses):
    crossfit = CrossFit(Feature("street", OneHotEncoder()), Problem.of(houses, houses.price))
    assert not crossfit.uses_target
    assert np.array_equal(crossfit.honest, pd.get_dummies(houses.street))


def test_target_encodings_of_noise_have_the_nominal_spread():
    """Under five-fold cross-fitting the mean of these chi-squared values is about 2."""
    rng, p_values = np.random.default_rng(0), []
    for _ in range(100):
        X, y = pd.DataFrame({"id": rng.integers(30, size=300)}), rng.normal(size=300)
        values = CrossFit(Feature("id", GroupMeans()), Problem.of(X, y)).honest
        p_values.append(added_value(values, None, y, ranked=False).p_value)
    assert 0.6 < chi2.isf(p_values, 1).mean() < 1.4


@pytest.mark.parametrize("n_classes", [None, 2, 3])
def test_each_kind_of_target(houses, n_classes):
    y = houses.price
    if n_classes:
        y = pd.qcut(y, n_classes, labels=list("xyz")[:n_classes]).astype(object)
    features = {
        "identifier": Feature("id", TargetEncoder()),
        "area": Feature("area"),
        "noise": Feature("noise"),
        "square_feet": Feature("area", lambda area: 10.76 * area),
        "street": Feature("street", TargetEncoder()),
    }
    with_gaps = y.where(np.arange(len(y)) > 3)
    assert select_features(features, houses, with_gaps).accepted == ["area", "street"]


def test_a_logarithm_can_take_the_place_of_its_column(tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.lognormal(size=300)})
    y = np.log(X["size"]) + rng.normal(size=300)
    features = {"size": Feature("size"), "log_size": Feature("size", np.log)}
    assert select_features(features, X, y).accepted == ["log_size"]

    problem = Problem.of(X, y)
    judge = Judge(problem.tracks(), Ledger.create(tmp_path / "ledger.jsonl", Opening("table")))
    for name, feature in features.items():
        values = CrossFit(feature, problem).values()
        report = judge.record(Examination("feature", name, "0" * 64, "table", values=values))
        assert report.verdict == "accepted"


@pytest.mark.parametrize("wild", ["area", "price"])
def test_one_wild_value_hides_nothing(houses, wild):
    table = houses.assign(area=houses.area + 1e9)
    table.loc[0, wild] = 1e30
    features = {"rounding": Feature("area", lambda x: x * 0.1 / x), "area": Feature("area")}
    steps = select_features(features, table, table.price).steps
    assert [(step.verdict, step.alpha is None) for step in steps] == [
        ("rejected", True),
        ("accepted", False),
    ]


def test_many_classes_are_pooled_and_many_rows_sampled():
    y = np.repeat(np.arange(30), np.arange(30) + 2).astype(str)
    problem = Problem.of(np.ones((len(y), 1)), y, max_rows=400)
    assert problem.tracks()["classification"].values.shape == (400, 10)


@pytest.mark.parametrize(
    ("y", "message"), [(None, "none"), ([1.5] * 30, "constant"), ([1, 2] + [None] * 28, "has 2")]
)
def test_hopeless_targets(y, message):
    with pytest.raises(InputError, match=message):
        Problem.of(np.ones((30, 1)), y)
