import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import concept_sums, ratio, read_metric


@measure(
    cost="quadratic",
    range=(0, math.inf),
    per_row=True,
    reference="Vilalta (1999), Understanding accuracy performance through concept characterization",
)
def wg_dist(
    data: Dataset,
    *,
    wg_dist_alpha: float = 2.0,
    concept_dist_metric: str = "euclidean",
    concept_minimum: float = 1e-9,
) -> Vector:
    """Distance to nearby rows.

    Weighted distance: for each row, the weighted mean of its distances to the others. With d
    columns scaled to [0, 1], a row at distance E weighs 2 ** (-alpha * E / (sqrt(d) - E));
    `concept_minimum` replaces a denominator that is not positive. NaN where every weight is 0.

    High values mean sparse data, with distant neighbors; low values, dense data.

    >>> wg_dist(Dataset([[0], [1], [2]])).tolist()
    [0.5, 0.5, 0.5]
    """
    sums = concept_sums(data, read_metric(concept_dist_metric), wg_dist_alpha, concept_minimum)
    return ratio(sums.smooth_distance, sums.smooth)
