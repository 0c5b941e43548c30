import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor


@pytest.fixture
def experts():
    return {"line": Ridge(), "steps": DecisionTreeRegressor(min_samples_leaf=4)}


@pytest.fixture
def untidy():
    """A table with gaps in every kind of column, and its target."""
    rng = np.random.default_rng(0)
    size, colour = rng.normal(size=150), rng.choice(["red", "green", "blue"], 150)
    columns = {
        "size": size + 1e9,
        "colour": colour,
        "count": pd.array(rng.integers(5, size=150), "Int64"),
        "flag": pd.array(rng.random(150) < 0.5, "boolean"),
        "when": pd.to_datetime(rng.integers(1000, size=150), unit="D"),
        "name": [f"row {i}" for i in range(150)],
    }
    X = pd.DataFrame(columns).set_axis(range(1000, 1150))
    y = size + 2 * (colour == "red") * np.sign(size) + rng.normal(0, 0.1, 150)
    return X.mask(rng.random(X.shape) < 0.03), y
