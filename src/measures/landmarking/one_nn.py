from metafeatures import Dataset, Vector, measure
from metafeatures.shared import fold_scores, make_folds, nearest_neighbour


@measure(
    tasks=("classification", "regression"),
    cost="quadratic",
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def one_nn(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
) -> Vector:
    """Score of the nearest neighbour.

    Score in each fold of the nearest neighbour, by Euclidean distance on unscaled columns. A
    regression scores R2 / (2 - R2), which runs from -1 to 1.

    High scores of the nearest neighbor (kNN with k = 1) mean that near rows share their target; low
    scores, noise, class overlap or irrelevant features.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1], [8], [2], [4]], ["a", "b", "a", "b"], keep_order=True)
    >>> one_nn(data, num_cv_folds=2).tolist()
    [1.0, 0.5]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    return fold_scores(folds, nearest_neighbour(folds), score)
