from metafeatures import Dataset, Vector, measure
from metafeatures.shared import discriminant, fold_scores, make_folds


@measure(
    tasks=("classification",),
    cost="model",
    range=(-1, 1),
    reference="Bensusan and Giraud-Carrier (2000), "
    "Discovering task neighbourhoods through landmark learning performances",
)
def linear_discr(
    data: Dataset,
    *,
    score: str = "accuracy",
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
) -> Vector:
    """Score of a linear classifier.

    Score in each fold of linear discriminant analysis.

    High scores of LDA mean linear separability; low scores, class overlap or a nonlinear boundary.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([[1], [2], [8], [9]] * 2, list("aabb") * 2, keep_order=True)
    >>> linear_discr(data, num_cv_folds=2).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    return fold_scores(folds, discriminant(folds), score)
