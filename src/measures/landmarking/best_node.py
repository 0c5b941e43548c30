from metafeatures import Dataset, Vector, measure
from metafeatures.shared import fold_scores, make_folds, stump


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def best_node(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
) -> Vector:
    """Score of the best single split.

    Score in each fold of a tree with one split, on the best column. A regression scores R2 / (2 -
    R2), which runs from -1 to 1.

    This is a decision stump. High scores mean that one threshold on one feature solves the task;
    low scores, that it takes more.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1, 5], [8, 5], [2, 5], [9, 5]], ["a", "b", "a", "b"], keep_order=True)
    >>> best_node(data, num_cv_folds=2).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    return fold_scores(folds, stump(folds), score)
