import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def folder(tmp_path):
    """Twelve small tables, the n-th of which has 10 + n rows."""
    path = tmp_path / "tables"
    path.mkdir()
    rng = np.random.default_rng(0)
    for n in range(12):
        columns = {"x": rng.normal(size=10 + n), "label": np.resize(["a", "b"], 10 + n)}
        pd.DataFrame(columns).to_csv(path / f"{n:02}.csv", index=False)
    return path
