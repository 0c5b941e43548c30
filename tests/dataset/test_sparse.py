"""A large sparse table stays sparse, and is read as its dense form is."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import metafeatures as mf
from metafeatures import Dataset, InputError


def words(seed, shape=(900, 1200), density=0.01):
    """Counts, or for odd seeds signed weights; the seed also picks the task."""
    rng = np.random.default_rng(seed)
    size = int(density * shape[0] * shape[1])
    cells = rng.normal(size=size) if seed % 2 else rng.geometric(0.7, size)
    places = rng.integers(shape[0], size=size), (shape[1] * rng.random(size) ** 3).astype(int)
    X = sparse.coo_array((cells, places), shape).tocsr()
    signal = X @ rng.normal(size=shape[1])
    return X, [signal, np.where(signal > 0, "ham", "spam"), None][seed % 3]


def assert_same(found, expected):
    assert found.sparse is not None
    assert (found.task, found.notes) == (expected.task, expected.notes)
    for part in (lambda d: d, lambda d: d.distinct, lambda d: d.sample_of(100, 30)):
        np.testing.assert_array_equal(part(found).numeric, part(expected).numeric)


@pytest.mark.parametrize("seed", range(6))
def test_rows_columns_and_samples_are_those_of_the_dense_table(seed):
    X, y = words(seed)
    assert_same(pickle.loads(pickle.dumps(Dataset(X, y))), Dataset(X.toarray(), y))


@pytest.mark.parametrize("seed", [0, 1])
def test_copies_are_found(seed):
    X, y = words(seed)
    rows = np.r_[0:900, 0:200]
    found = Dataset(X[rows], y[rows])
    assert found.distinct.n_rows == 900
    assert_same(found, Dataset(X[rows].toarray(), y[rows]))


def test_short_rows_repeat_by_chance():
    X, y = words(4, density=0.002)
    found = Dataset(X, y)
    assert found.distinct is found
    assert_same(found, Dataset(X.toarray(), y))


def test_a_frame_of_sparse_columns_keeps_its_names_and_loses_its_target():
    X, y = words(0)
    frame = pd.DataFrame(X.toarray(), dtype=float).add_prefix("w").assign(leak=y)
    target = pd.Series(y).mask(np.arange(900) < 5)[::-1]
    found = Dataset(frame.astype(pd.SparseDtype(float, 0)), target)
    assert "Left out 'leak': it is the target." in found.notes
    assert_same(found, Dataset(frame, target))


def test_blocks_of_columns_make_up_the_table():
    data = Dataset(*words(1, (2000, 1200)))
    blocks = [block.categorical for block in data.column_blocks()]
    assert len(blocks) > 1
    np.testing.assert_array_equal(np.hstack(blocks), data.categorical)


@mf.measure
def dense_cells(data: Dataset) -> float:
    return data.numeric.size


def test_a_table_too_large_to_be_dense_is_sampled_and_refused_in_little_memory():
    X, y = words(1, (60_000, 20_000), 1e-4)
    tracemalloc.start()
    data = Dataset(X, y)
    assert data.sample_of(500, 40).numeric.shape == (500, 40)
    assert mf.extract(data, measures="nr_inst,nr_attr").tolist() == [60_000, 20_000]
    found = mf.extract(data, measures=dense_cells)
    assert found.item() == 4000 * 500
    assert "a draw of 4,000 rows and 500 columns" in found.attrs["notes"][-1]
    with pytest.raises(InputError, match=r"Made dense.* 1,200,000,000 cells; the limit"):
        mf.extract(X, y, measures=dense_cells, max_rows=None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
