from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import gap_counts


@measure(
    range=(0, 1),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def missing_cell_share(data: Dataset) -> float:
    """Share of the cells that are missing or infinite. The target does not count.

    >>> missing_cell_share(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    0.375
    """
    return float(gap_counts(data).sum()) / (data.n_rows * data.n_columns)
