"""Sparse columns and rare levels give the values of the dense table, without becoming it."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import metafeatures as mf
from metafeatures.shared import column_statistics

PER_COLUMN = (
    "mean,median,min,max,iq_range,var,skewness,kurtosis,mad,t_mean,h_mean,nr_norm,nr_outliers"
)
SETTINGS = {"summaries": None, "params": {"nr_norm": {"max_samples": 50}}}


def assert_same(found, expected):
    for name in expected.index:
        np.testing.assert_allclose(found[name], expected[name], 1e-7, 1e-9, err_msg=name)


def test_a_sparse_table_is_described_from_its_stored_cells():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 260)).round(1) * (rng.random((4000, 260)) < 0.02)
    X[:, 0], X[:, 1], X[:, 2], X[::2, 3] = 0, 0.1, 1e6 + rng.normal(size=4000), -1
    y = rng.integers(0, 3, 4000)
    measures = f"{PER_COLUMN},sparsity,cor,cov,f1,mut_inf,attr_conc"
    data = mf.Dataset(sparse.csr_matrix(X), y)
    found = mf.extract(data, measures=measures, **SETTINGS)
    assert data.sparse is not None
    assert "table" not in vars(data)
    assert_same(found, mf.extract(X, y, measures=measures, **SETTINGS))


@pytest.mark.parametrize("n_numeric", [0, 2])
def test_levels_are_described_from_their_counts(n_numeric, monkeypatch):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(200, n_numeric)))
    X["many"] = pd.Categorical((30 * rng.random(200) ** 3).astype(int))
    X["holed"] = pd.Categorical(rng.choice(["a", "b", None], 200))
    X["constant"] = "x"
    expected = mf.extract(X, measures=PER_COLUMN, **SETTINGS)
    monkeypatch.setattr(column_statistics, "MAX_DENSE_LEVEL_CELLS", 0)
    data = mf.Dataset(X)
    assert_same(mf.extract(data, measures=PER_COLUMN, **SETTINGS), expected)
    assert not {"numeric", "numeric_observed"} & set(vars(data))
