"""Join features into one scikit-learn transformer."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from metafeatures.dataset.columns import as_frame
from metafeatures.errors import InputError
from metafeatures.features.feature import Feature, TableTransformer, as_feature


class FeaturePipeline(TableTransformer):
    """The columns of several features, side by side. They may be ours or Ballet's.

    The features are cloned for fitting, and the fitted ones are in `features_`. An output name
    that would occur twice gets a number.

    >>> houses = pd.DataFrame({"area": [100, 150], "pool": [None, "heated"]})
    >>> features = [Feature("area"), Feature("pool", pd.notna, name="has_pool")]
    >>> FeaturePipeline(features).fit_transform(houses)
        area  has_pool
    0  100.0       0.0
    1  150.0       1.0
    """

    def __init__(self, features: Sequence[Any] = ()) -> None:
        self.features = features

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        """Fit each feature, and transform the same rows."""
        if not isinstance(self.features, list | tuple):
            raise InputError(f"features must be a list, not a {type(self.features).__name__}.")
        frame, features = as_frame(X), [clone(as_feature(each)) for each in self.features]
        blocks = [_blaming(each, each.fit_transform, frame, y) for each in features]
        self.features_ = features
        self.output_names_ = _distinct([name for block in blocks for name in block.columns])
        return self._joined(blocks, frame)

    def transform(self, X: Any) -> pd.DataFrame:
        """Every feature's values for each row of `X`."""
        check_is_fitted(self, "output_names_")
        frame = as_frame(X)
        blocks = [_blaming(each, each.transform, frame) for each in self.features_]
        return self._joined(blocks, frame)

    def _joined(self, blocks: Sequence[pd.DataFrame], frame: pd.DataFrame) -> pd.DataFrame:
        values = np.hstack([np.empty((len(frame), 0)), *(block.to_numpy() for block in blocks)])
        return pd.DataFrame(values, frame.index, self.output_names_, copy=False)


def _blaming(feature: Feature, method: Callable[..., pd.DataFrame], *args: Any) -> pd.DataFrame:
    try:
        return method(*args)
    except Exception as error:
        error.add_note(f"In the feature {feature.label!r}.")
        raise


def _distinct(names: Sequence[str]) -> list[str]:
    taken, seen, distinct = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}_{seen[name]}" in taken:
                seen[name] += 1
            name = f"{name}_{seen[name]}"
            taken.add(name)
        distinct.append(name)
    return distinct
