import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def untidy():
    """A table with every kind of column, and a signal that `size` and `colour` carry."""
    rng = np.random.default_rng(0)
    size, colour = rng.normal(size=150), rng.choice(["red", "green", "blue"], 150)
    X = pd.DataFrame(
        {
            "size": size + 1e9,
            "colour": colour,
            "count": pd.array(rng.integers(5, size=150), "Int64"),
            "flag": pd.array(rng.random(150) < 0.5, "boolean"),
            "grade": pd.Categorical(rng.integers(3, size=150)),
            "when": pd.to_datetime(rng.integers(1000, size=150), unit="D"),
            "name": [f"row {i}" for i in range(150)],
            "empty": np.nan,
        }
    )
    return X.mask(rng.random(X.shape) < 0.03), size + 2 * (colour == "red")
