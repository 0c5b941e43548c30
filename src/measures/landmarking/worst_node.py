from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_rankings, fold_scores, make_folds, stump


@measure(
    tasks=("classification", "regression"),
    cost="quadratic",  # A whole tree in each fold, as deep as noise makes it.
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def worst_node(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
    stable_ties: bool = True,
) -> Vector:
    """Score of a split on the worst column.

    Score in each fold of a tree with one split, on the least important column. Importance is
    measured by an unpruned tree of the fold's training rows. A regression scores R2 / (2 - R2),
    which runs from -1 to 1.

    High scores of this decision stump mean that even the weakest feature is informative; low
    scores, that some are irrelevant.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1, 5], [8, 5], [2, 5], [9, 5]], ["a", "b", "a", "b"], keep_order=True)
    >>> worst_node(data, num_cv_folds=2).tolist()
    [0.5, 0.5]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    columns = column_rankings(folds, stable_ties)[:, 0]
    return fold_scores(folds, stump(folds, columns), score)
