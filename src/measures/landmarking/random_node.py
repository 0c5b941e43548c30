from functools import lru_cache

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import fold_scores, make_folds, stump


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def random_node(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
) -> Vector:
    """Score of a split on a random column.

    Score in each fold of a tree with one split, on one column drawn at random. A regression scores
    R2 / (2 - R2), which runs from -1 to 1.

    High scores of this decision stump mean that a typical feature is informative; low scores, that
    it is not.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1], [8], [2], [9]], ["a", "b", "a", "b"], keep_order=True)
    >>> random_node(data, num_cv_folds=2).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    column = _draw_column(data.seed, folds.data.numeric_width)
    return fold_scores(folds, stump(folds, np.full(folds.n_folds, column)), score)


@lru_cache  # Seeding this generator costs more than the stumps of a small table.
def _draw_column(seed: int, n_columns: int) -> int:
    return int(np.random.RandomState(seed).randint(n_columns))
