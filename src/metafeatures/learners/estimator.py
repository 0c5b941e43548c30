"""What the scikit-learn estimators that take raw tables share."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_array

from metafeatures.dataset import as_frame


def as_table(X: Any) -> pd.DataFrame:
    """`X` as a DataFrame. A dense array is first checked as scikit-learn checks one."""
    if hasattr(X, "columns") or issparse(X):
        return as_frame(X)
    cells = check_array(X, dtype=None if hasattr(X, "dtype") else object, ensure_all_finite=False)
    return as_frame(cells).infer_objects()


def record_columns(estimator: Any, frame: pd.DataFrame) -> None:
    """Set the attributes in which scikit-learn looks for the training table's columns."""
    names = frame.columns.tolist()
    estimator.n_features_in_ = len(names)
    vars(estimator).pop("feature_names_in_", None)
    if any(isinstance(name, str) for name in names):
        estimator.feature_names_in_ = np.array(list(map(str, names)), dtype=object)


class RawTableEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose `preprocessor_` checks and encodes its tables."""

    preprocessor_: Pipeline

    @property
    def n_features_in_(self) -> int:
        return int(self.preprocessor_.n_features_in_)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        return np.asarray(self.preprocessor_.feature_names_in_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags
