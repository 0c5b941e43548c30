import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("METAFEATURES_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("METAFEATURES_REFERENCE", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def study():
    """Makes a table, typed as the corpus types it, whose `price` and `outcome` can be predicted."""

    def make(seed=0, n_rows=200, suffix=""):
        rng = np.random.default_rng(seed)
        a, b, noise, more_noise = rng.normal(size=(4, n_rows))
        outcome = pd.Categorical(np.where(a - b + more_noise > 0, "good", "bad"))
        columns = {"a": a, "b": b, "c": rng.random(n_rows), "price": a + b + noise + 10}
        return pd.DataFrame({**columns, "outcome": outcome}).add_suffix(suffix)

    return make
