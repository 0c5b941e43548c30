from metafeatures import Dataset, Vector, measure
from metafeatures.shared import fold_scores, least_squares, make_folds


@measure(
    tasks=("regression",),
    cost="model",
    range=(-1, 1),
)
def linear_regr(
    data: Dataset,
    *,
    num_cv_folds: int = 10,
    shuffle_cv_folds: bool = False,
    lm_sample_frac: float = 1.0,
) -> Vector:
    """Score of linear regression.

    Score in each fold of least squares on all columns: R2 / (2 - R2), from -1 to 1.

    High scores mean that linear regression fits; scores of 0 or less, a nonlinear or noisy target,
    or too few rows.

    >>> data = Dataset([[1], [2], [3], [4]], [0.5, 1.5, 2.5, 3.5], keep_order=True)
    >>> linear_regr(data, num_cv_folds=2).round(9).tolist()
    [1.0, 1.0]
    """
    folds = make_folds(data, num_cv_folds, shuffle_cv_folds, lm_sample_frac)
    return fold_scores(folds, least_squares(folds))
