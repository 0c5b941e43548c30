import numpy as np

from metafeatures import Dataset, InputError, measure
from metafeatures.shared.classes import require_two_classes
from metafeatures.shared.distances.space import read_metric
from metafeatures.shared.distances.spheres import covered_rows, sphere_radii


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def t1(
    data: Dataset,
    *,
    metric: str = "gower",
    p: float = 2,
    agglomeration_metric: str = "mass",
    agglomeration_reference: str = "center",
) -> float:
    """Share of the spheres, one around each row, that no other absorbs.

    Each sphere grows until it touches that of its nearest row of another class. Then, from the
    one that covers most rows (`mass`) or is widest (`radius`), each remaining sphere absorbs
    those whose `center`, or `whole` body, it covers. Of two that cover equally many rows, the
    wider goes first.

    >>> t1(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"]))
    0.5
    """
    if agglomeration_metric not in ("mass", "radius"):
        raise InputError(f"agglomeration_metric is mass or radius, not {agglomeration_metric!r}.")
    if agglomeration_reference not in ("center", "whole"):
        raise InputError(
            f"agglomeration_reference is center or whole, not {agglomeration_reference!r}."
        )
    require_two_classes(data)
    distance = read_metric(metric, p)
    radii = sphere_radii(data, distance)
    covered = covered_rows(data, distance, radii, whole=agglomeration_reference == "whole")
    rows = np.array(list(covered), int)
    masses = np.array([bits.bit_count() for bits in covered.values()], int)
    order = np.lexsort([rows, -radii[rows], -masses * (agglomeration_metric == "mass")])
    absorbed = 0
    for row in rows[order].tolist():
        if not absorbed >> row & 1:
            absorbed |= covered[row]
    return 1 - absorbed.bit_count() / data.n_rows
