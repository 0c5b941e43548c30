from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import incomplete_row_count


@measure(
    range=(0, 1),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_row_share(data: Dataset) -> float:
    """Share of the rows with a missing cell: what dropping such rows would lose.

    >>> incomplete_row_share(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    0.75
    """
    return incomplete_row_count(data) / data.n_rows
