from numbers import Real

import numpy as np

from metafeatures import Dataset, InputError, Undefined, measure
from metafeatures.shared import read_metric, separation


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(-1, 1),
    reference="Rousseeuw (1987), Silhouettes",
)
def sil(
    data: Dataset, *, dist_metric: str = "euclidean", sample_frac: float | None = None
) -> float:
    """How well classes form clusters.

    Mean silhouette, (b - a) / max(a, b), with classes as clusters. For a row, a is its mean
    distance to the rest of its class, and b to the nearest other class. A row alone in its class
    scores 0. `sample_frac` keeps a random share of the rows.

    Values near 1 mean good separability; values near 0 or below, class overlap.

    Source: https://doi.org/10.1016/0377-0427(87)90125-7

    >>> round(sil(Dataset([[0], [1], [4]], ["a", "a", "b"])), 4)  # (3/4 + 2/3 + 0) / 3
    0.4722
    """
    if sample_frac is not None:
        if not (isinstance(sample_frac, Real) and 0 < sample_frac <= 1):
            raise InputError(f"sample_frac must be above 0 and at most 1, not {sample_frac!r}.")
        size = max(1, int(sample_frac * data.n_rows))
        data = data.take(np.random.RandomState(data.seed).permutation(data.n_rows)[:size])
    found = separation(data, read_metric(dist_metric))
    if len(data.classes) == data.n_rows:
        raise Undefined("every class has only one row")
    own, other = found.own_sum / np.maximum(found.class_size - 1, 1), found.nearest_mean
    scored = (found.class_size > 1) & (own != other)
    return float(((other - own)[scored] / np.maximum(own, other)[scored]).sum() / data.n_rows)
