import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset, Undefined
from metafeatures.catalogue import load_measure

TABLE = pd.DataFrame(
    {
        "answer": ["yes", "no", None, "no"],
        "flag": [0, 1, np.nan, 1],
        "size": [1e9, 1e9 + 1, 1e9 + 2, 1e9],
        "empty": np.nan,
    }
)


def test_a_gap_is_not_a_value():
    assert load_measure("nr_bin")(Dataset(TABLE)) == 2
    assert load_measure("distinct_values")(Dataset(TABLE)).tolist() == [2, 3, 0]


@pytest.mark.parametrize(
    ("name", "column", "reason"),
    [
        ("cat_to_num", "answer", "no numeric column"),
        ("distinct_values", "answer", "no numeric column"),
        ("num_to_cat", "size", "no categorical column"),
    ],
)
def test_a_missing_type_of_column_is_the_reason(name, column, reason):
    with pytest.raises(Undefined, match=reason):
        load_measure(name)(Dataset(TABLE[[column]]))
