from metafeatures import Dataset, Vector, measure
from metafeatures.shared import fold_scores, gaussian_bayes, make_folds


@measure(
    tasks=("classification",),
    cost="model",
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def naive_bayes(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
) -> Vector:
    """Score of naive Bayes.

    Score in each fold of naive Bayes, with a normal law for each class and column.

    High scores mean that the features tell the class when taken as independent; low scores,
    interactions or class overlap.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1], [8], [2], [9]], ["a", "b", "a", "b"], keep_order=True)
    >>> naive_bayes(data, num_cv_folds=2).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    return fold_scores(folds, gaussian_bayes(folds), score)
