import numpy as np
import pandas as pd
import pytest
from metafeatures.validation import added_value, select_features
from metafeatures.validation.features.crossfit import CrossFit
from metafeatures.validation.features.problem import Problem
from sklearn.base import BaseEstimator
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from metafeatures import Feature, InputError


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
    from scipy.stats import chi2

    rng, p_values = np.random.default_rng(0), []
    for _ in range(100):
        X, y = pd.DataFrame({"id": rng.integers(30, size=300)}), rng.normal(size=300)
        values = CrossFit(Feature("id", GroupMeans()), Problem.of(X, y)).honest
        p_values.append(added_value(values, None, y).p_value)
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
        "log_area": Feature("area", np.log),
        "street": Feature("street", TargetEncoder()),
    }
    with_gaps = y.where(np.arange(len(y)) > 3)
    assert select_features(features, houses, with_gaps).accepted == ["area", "street"]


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
