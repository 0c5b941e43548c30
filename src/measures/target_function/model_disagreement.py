import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import BoostedTrees, KernelRidge, held_out_predictions, standard_sample


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, float("inf")),
)
def model_disagreement(data: Dataset) -> float:
    """How far trees and a kernel disagree.

    The distance between the held-out predictions of gradient boosting and of kernel ridge
    regression, over the distance from boosting's to the truth. Near 0, noise hides any difference
    between learners. From about 1, the choice of learner matters as much as the noise.

    >>> X = np.random.default_rng(0).normal(size=(300, 3))
    >>> model_disagreement(Dataset(X, X[:, 0] + X[:, 1])) > 0.8
    True
    >>> model_disagreement(Dataset(X[:, 1:], X[:, 0])) < 0.3
    True
    """
    trees = held_out_predictions(data, BoostedTrees())
    apart = np.linalg.norm(trees - held_out_predictions(data, KernelRidge()))
    return float(apart / np.linalg.norm(trees - standard_sample(data).Y))
