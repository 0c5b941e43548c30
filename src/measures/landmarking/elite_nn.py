from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_rankings, fold_scores, make_folds, nearest_neighbour


@measure(
    tasks=("classification", "regression"),
    cost="quadratic",  # A whole tree in each fold, as deep as noise makes it.
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def elite_nn(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
    stable_ties: bool = True,
) -> Vector:
    """Neighbour score on the best column.

    Score in each fold of the nearest neighbour on the most important column alone. Importance is
    measured by an unpruned tree of the fold's training rows. A regression scores R2 / (2 - R2),
    which runs from -1 to 1.

    High scores mean that a nearest neighbor model (1-NN) needs only the best feature; low scores,
    that no feature suffices alone.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1, 5], [8, 5], [2, 5], [9, 5]], ["a", "b", "a", "b"], keep_order=True)
    >>> elite_nn(data, num_cv_folds=2).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    columns = column_rankings(folds, stable_ties)[:, -1]
    return fold_scores(folds, nearest_neighbour(folds, columns), score)
