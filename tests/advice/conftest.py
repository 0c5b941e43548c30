import numpy as np
import pandas as pd
import pytest

from metafeatures.metadataset import MetaDataset


@pytest.fixture(autouse=True)
def _small_forests(monkeypatch):
    monkeypatch.setattr("metafeatures.advice.model._MOST_TREES", 24)


@pytest.fixture
def made_up():
    """Make a meta-dataset from columns of scores and of values."""

    def make(scores, values, families=None):
        names = [f"t{row}" for row in range(len(pd.DataFrame(scores)))]
        meta = MetaDataset.from_scores(
            "classification",
            pd.DataFrame(scores, names),
            families=None
            if families is None
            else dict(zip(names, map(str, families), strict=True)),
        )
        return MetaDataset(
            meta.task, meta.metric, meta.tasks, meta.repeat_scores, pd.DataFrame(values, names)
        )

    return make


@pytest.fixture(scope="session")
def draw_table():
    """Draw a table whose classes a diagonal line separates, or else one of four quadrants."""

    def draw(linear, seed, n_rows=120, noise=0.7):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["a", "b"])
        side = X.a + X.b + rng.normal(0, noise, n_rows) if linear else X.a * X.b
        return X, pd.Series(np.where(side > 0, "yes", "no"), name="label")

    return draw
