import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from metafeatures import Feature, FeaturePipeline
from metafeatures.features.steps import names_in
from metafeatures.validation import select_features
from metafeatures.validation.checks.runner import Failed
from metafeatures.validation.features.package import load_feature
from metafeatures.validation.features.problem import Problem
from metafeatures.validation.features.properties import transforms_unseen_levels
from metafeatures.validation.features.under_test import FeatureUnderTest

AMES = runpy.run_path(str(Path(__file__).parents[2] / "examples/ames/replay.py"))


def test_every_example_feature_is_finite_on_unseen_houses():
    X, y = AMES["load_ames"]()
    assert X.shape == (2930, 80)
    pipeline = FeaturePipeline([load_feature(path) for path in AMES["FILES"]])
    assert len(pipeline.features) >= 60
    assert np.isfinite(pipeline.fit(X[::4], y[::4]).transform(X).to_numpy()).all()


def test_noise_and_an_encoded_identifier_are_refused():
    X, y = AMES["load_ames"]()
    rng = np.random.default_rng(0)
    X = X.assign(identifier=rng.integers(1000, size=len(X)))
    features = {
        name: Feature(name, TargetEncoder(target_type="continuous"))
        for name in ("identifier", "Neighborhood")
    }
    for index in range(200):
        noise = rng.normal(size=len(X))
        features[f"noise{index}"] = Feature("PID", lambda _, noise=noise: noise)
    accepted = select_features(features, X, y).accepted
    assert accepted[0] == "Neighborhood"
    assert len(accepted[1:]) <= 4


def test_a_new_siding_fails_a_plain_one_hot_encoder_and_no_example_feature():
    X, y = AMES["load_ames"]()

    common = X.groupby("Exterior 1st").PID.transform("size") > 10  # So that any sample has all.
    X, y = X[common], y[common]

    def try_new_levels(feature):
        case = FeatureUnderTest(feature, X, y.name)
        case.feature = feature
        case.problem = Problem.of(X[names_in(feature.columns(X))], y)
        transforms_unseen_levels(case)

    with pytest.raises(Failed, match="With the new value 'VinylSa' in 'Exterior 1st'"):
        try_new_levels(Feature("Exterior 1st", OneHotEncoder()))
    for path in AMES["FILES"]:
        try_new_levels(load_feature(path))
