import numpy as np
import pandas as pd
import pytest

from ..gate.conftest import _cached_bytecode  # noqa: F401


def make_houses(n_rows, seed):
    """The price rises with the area, and depends on the street. Nothing else matters."""
    rng = np.random.default_rng(seed)
    street = rng.integers(6, size=n_rows)
    table = pd.DataFrame(
        {
            "area": rng.uniform(50, 250, n_rows).round(1),
            "street": np.array(["01", "02", "03", "Elm", "Oak", "Ash"])[street],
            "front": np.where(rng.random(n_rows) < 0.1, np.nan, rng.uniform(5, 30, n_rows)),
            "noise": rng.normal(size=n_rows),
            "id": rng.permutation(n_rows),
        }
    )
    return table.assign(price=table.area + 30 * (street % 3) + rng.normal(0, 20, n_rows))


@pytest.fixture(scope="session")
def houses():
    return make_houses(300, seed=0)


@pytest.fixture(scope="session")
def new_houses():
    return make_houses(5, seed=1).drop(columns="price")
