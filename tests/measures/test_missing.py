import numpy as np
import pandas as pd
import pytest

import metafeatures as mf


@pytest.mark.parametrize("rate", [0, 0.1, 1])
def test_counts_and_shares_agree_with_pandas(rate):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.normal(size=50), "b": rng.choice(["x", "y"], 50)})
    table = table.mask(rng.random(table.shape) < rate).assign(
        c=1.0, d=[np.inf if rate else 0] + [1] * 49
    )
    gaps = table.isna() | table.isin([np.inf])
    assert mf.extract(table, measures="missing").to_dict() == pytest.approx(
        {
            "missing_cells": gaps.to_numpy().sum(),
            "missing_cell_share": gaps.to_numpy().mean(),
            "incomplete_rows": gaps.any(axis=1).sum(),
            "incomplete_row_share": gaps.any(axis=1).mean(),
            "incomplete_columns": gaps.any().sum(),
            "incomplete_column_share": gaps.any().mean(),
        }
    )
