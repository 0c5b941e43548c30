import runpy
from pathlib import Path

import numpy as np
from sklearn.preprocessing import TargetEncoder

from metafeatures import Feature, FeaturePipeline
from metafeatures.validation import select_features
from metafeatures.validation.features.package import load_feature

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
