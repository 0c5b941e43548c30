from metafeatures import Dataset, measure
from metafeatures.shared import missing_counts


@measure(
    range=(0, 1),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def missing_cell_share(data: Dataset) -> float:
    """Share of missing cells.

    Infinite cells count too, and the target does not.

    High values mean many missing values (NaN, null), so that imputation matters; 0 means complete
    data.

    Source: https://doi.org/10.1145/2641190.2641198

    >>> missing_cell_share(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    0.375
    """
    return float(missing_counts(data).by_column.sum()) / (data.n_rows * data.n_columns)
