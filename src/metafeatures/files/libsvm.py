"""Read libsvm's sparse rows: a target, then index:value for each value that is not zero."""

import re
from io import BytesIO

import pandas as pd

from metafeatures.errors import InputError
from metafeatures.files.table_file import TableFile
from metafeatures.limits import check_shape

PAIR = rb"[ \t]+(?:qid|\d+):[-+.\w]+"
# 1 12:30 is rather a number and a time of day.
OPENING = re.compile(
    rb"(?:#.*\n|[-+.\de]+ *\n)*+(?!\S+(?:[ \t]+\d\d?:[0-5]\d)+\s*\n)"
    rb"[-+.,\de]+(?:%s)++[ \t]*(?:#.*)?\n" % PAIR
)
TARGET = "column_1"


def read_libsvm(data: bytes, like: TableFile | None) -> TableFile:
    """Read the target as `column_1`, index 1 as `column_2`, and any index 0 as `column_0`."""
    from sklearn.datasets import load_svmlight_file

    try:
        values, target = load_svmlight_file(BytesIO(data), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"It cannot be read as libsvm, with one target and rising indices in a row: {error}"
        ) from error
    check_shape(*values.shape)
    names = ["column_0", *(f"column_{index + 1}" for index in range(1, values.shape[1]))]
    frame = pd.DataFrame(values.toarray(), columns=names, copy=False)
    if 0 not in values.indices:
        del frame["column_0"]
    frame.insert(0, TARGET, target)
    if like and like.how.get("format") == "libsvm":  # An index that no new row has is all zeros.
        frame = frame.reindex(columns=like.frame.columns, fill_value=0.0)
    return TableFile(frame, [], {"target": TARGET})
