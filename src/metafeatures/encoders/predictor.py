"""Predict each encoder's score with each kind of learner from a table's meta-features."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor

from metafeatures.arrays import Matrix
from metafeatures.data import reference_folder
from metafeatures.encoders.evidence import Evidence
from metafeatures.encoders.names import ADVISED, CLASS_METRICS, KINDS, TRACK, check_name
from metafeatures.encoders.profiles import landmarks, open_columns, profile
from metafeatures.errors import InputError
from metafeatures.extraction.single import as_dataset
from metafeatures.metadataset import MetaDataset, load_track


class ScorePredictor:
    """Two forests, each with an output for every kind: its mean score, and each encoder's lead.

    Tables differ far more than encoders do, so a single forest would spend its splits on the mean.
    """

    def __init__(self, features: pd.DataFrame, scores: NDArray[np.float64]) -> None:
        """``scores`` is tables x kinds of learner x encoders."""
        self._medians = features.median().fillna(0)
        X, means = self._filled(features), scores.mean(axis=2)
        leads = (scores - means[..., None]).reshape(len(X), -1)
        settings = {"min_samples_leaf": 3, "max_features": 0.5, "random_state": 0}
        self._means = ExtraTreesRegressor(**settings).fit(X, means)
        self._leads = ExtraTreesRegressor(**settings).fit(X, leads)

    def predict(self, features: pd.DataFrame) -> NDArray[np.float64]:
        X = self._filled(features)
        means = self._means.predict(X)
        leads = self._leads.predict(X).reshape(*means.shape, -1)
        scores: NDArray[np.float64] = np.clip(means[..., None] + leads, 0, 1)
        return scores

    def _filled(self, features: pd.DataFrame) -> Matrix:
        return features[self._medians.index].fillna(self._medians).to_numpy()


def training_data(evidence: Evidence, metric: str) -> tuple[pd.DataFrame, NDArray[np.float64]]:
    examples = [evidence.examples(kind, metric) for kind in KINDS]
    scores = np.stack([each.scores for each in examples], axis=1)
    return examples[0].features, scores


def predict_encoder_scores(X: Any, y: Any = None, *, metric: str = "auc") -> pd.DataFrame:
    """The expected score on a classification table, as encoders x kinds of learner.

    ``X`` and ``y`` are as for ``extract``. Each encoder is applied to all of the table's columns.
    """
    check_name("metric", metric, CLASS_METRICS)
    data = as_dataset(X, y)
    if data.task != "classification" or not open_columns(data):
        raise InputError(
            "Scores are predicted only for classification with a categorical column of three "
            "levels or more."
        )
    features = profile(data, "dataset").assign(**landmarks(data))
    scores = _predictor(load_track(TRACK), metric).predict(features)[0]
    return pd.DataFrame(scores.T, pd.Index(ADVISED, name="encoder"), KINDS)


@lru_cache(maxsize=2)
def _predictor(track: MetaDataset, metric: str) -> ScorePredictor:
    return ScorePredictor(*training_data(Evidence.load(reference_folder() / TRACK, track), metric))
