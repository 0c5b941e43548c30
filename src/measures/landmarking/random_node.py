from metafeatures import Dataset, Vector, measure
from metafeatures.shared.landmarks import fold_scores, make_folds, random_column, stump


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
    """Score in each fold of a tree with one split, on one column drawn at random.

    A regression scores R2 / (2 - R2), which runs from -1 to 1.

    >>> data = Dataset([[1], [8], [2], [9]], ["a", "b", "a", "b"], keep_order=True)
    >>> random_node(data, num_cv_folds=2).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    return fold_scores(folds, stump(folds, random_column(folds)), score)
