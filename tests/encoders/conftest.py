import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def shops():
    """Makes a table whose target follows `town`, with `n_classes` classes or else as a number."""

    def make(n_classes=2, n_rows=240, n_towns=12, seed=0):
        rng = np.random.default_rng(seed)
        town = rng.integers(n_towns, size=n_rows)
        X = pd.DataFrame(
            {
                "town": [f"t{code}" for code in town],
                "area": rng.normal(size=n_rows),
                "kind": rng.choice(np.array(["bar", "cafe", "pub", None]), n_rows),
                "open": rng.random(n_rows) < 0.5,
            }
        )
        y = 3 * rng.normal(size=n_towns)[town] + rng.normal(size=n_rows)
        return X, np.array(list("abc"))[pd.qcut(y, n_classes, labels=False)] if n_classes else y

    return make
