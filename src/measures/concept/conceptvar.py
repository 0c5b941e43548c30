from metafeatures import Dataset, Vector, measure
from metafeatures.shared import concept_sums, ratio, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    per_row=True,
    reference="Vilalta (1999), Understanding accuracy performance through concept characterization",
)
def conceptvar(
    data: Dataset,
    *,
    conceptvar_alpha: float = 2.0,
    concept_dist_metric: str = "euclidean",
    concept_minimum: float = 1e-9,
) -> Vector:
    """Share of other classes nearby.

    Concept variation: for each row, the weighted share of the others that are of another class.
    With d columns scaled to [0, 1], a row at distance E weighs 2 ** (-alpha * E / (sqrt(d) - E));
    `concept_minimum` replaces a denominator that is not positive. NaN where every weight is 0.

    High values mean that a row's near neighbors are of other classes, as under class overlap or
    label noise; low values, a smooth concept.

    >>> conceptvar(Dataset([[0], [1], [2]], ["a", "a", "b"])).tolist()
    [0.0, 0.5, 1.0]
    """
    sums = concept_sums(data, read_metric(concept_dist_metric), conceptvar_alpha, concept_minimum)
    return ratio(sums.smooth_enemies, sums.smooth)
