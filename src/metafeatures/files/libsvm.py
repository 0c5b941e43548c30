"""Read libsvm's sparse rows: a target, then index:value for each value that is not zero."""

import re
from io import BytesIO

import pandas as pd
from pandas.arrays import SparseArray

from metafeatures.errors import InputError
from metafeatures.files.table_file import TableFile
from metafeatures.limits import MAX_COLUMNS, check_shape

PAIR = rb"[ \t]+(?:qid|\d+):[-+.\w]+"
# 1 12:30 is rather a number and a time of day.
OPENING = re.compile(
    rb"(?:#.*\n|[-+.\de]+ *\n)*+(?!\S+(?:[ \t]+\d\d?:[0-5]\d)+\s*\n)"
    rb"[-+.,\de]+(?:%s)++[ \t]*(?:#.*)?\n" % PAIR
)
TARGET = "column_1"
MAX_DENSE_CELLS = 1_000_000


def read_libsvm(data: bytes, like: TableFile | None) -> TableFile:
    """Read the target as `column_1`, index 1 as `column_2`, and any index 0 as `column_0`."""
    from sklearn.datasets import load_svmlight_file

    try:
        values, target = load_svmlight_file(BytesIO(data), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"It cannot be read as libsvm, with one target and rising indices in a row: {error}"
        ) from error
    n_rows, width = values.shape
    check_shape(n_rows, width, n_cells=values.nnz)
    indices = {_name(index): index for index in range(0 not in values.indices, width)}
    if like and like.how.get("format") == "libsvm":  # An index that no new row has is all zeros.
        names = set(like.frame.columns)
        indices = {_name(index): index for index in range(MAX_COLUMNS) if _name(index) in names}
        values.resize(n_rows, max(indices.values(), default=0) + 1)
    if n_rows * values.shape[1] > max(MAX_DENSE_CELLS, 4 * values.nnz):
        matrix, sparse = values.tocsc(), SparseArray.from_spmatrix  # type: ignore[attr-defined]
        columns = {name: sparse(matrix[:, [at]]) for name, at in indices.items()}
    else:
        matrix = values.toarray()
        columns = {name: matrix[:, at] for name, at in indices.items()}
    frame = pd.DataFrame({TARGET: target} | columns, copy=False)
    return TableFile(frame, [], {"target": TARGET})


def _name(index: int) -> str:
    return f"column_{index and index + 1}"
