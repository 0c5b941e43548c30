"""A logical feature: some columns of a table, and the transformer that makes numbers of them."""

import pickle
from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from typing import Any, Self

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from metafeatures.arrays import Matrix
from metafeatures.dataset.columns import as_frame
from metafeatures.dataset.target import aligned
from metafeatures.errors import InputError
from metafeatures.features.new_rows import TrainingInput
from metafeatures.features.steps import (
    Borrowed,
    Columns,
    build,
    is_selection,
    names_in,
    select,
    to_frame,
)


class NotNumericError(InputError):
    """A feature gave something other than numbers."""


class TableTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer that returns named columns of floats, and pickles even if it holds lambdas."""

    output_names_: list[str]

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of `X`, and from the target `y` where a transformer uses it."""
        self.fit_transform(X, y)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the output columns."""
        check_is_fitted(self, "output_names_")
        return np.array(self.output_names_, dtype=object)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = deepcopy(self.__dict__, memo)
        return twin

    def __getstate__(self) -> bytes:
        return bytes(cloudpickle.dumps(super().__getstate__()))

    def __setstate__(self, state: bytes) -> None:
        super().__setstate__(pickle.loads(state))


class Feature(TableTransformer):
    """One or more numeric columns, computed from the `input` columns of each row.

    `input` is a column's name, a list of names, or a function from the table to either. A function
    in `transformer` gets a Series for a name, and a DataFrame for a list. `transformer` is one of:

    - None, which leaves the columns as they are;
    - a function of the columns;
    - a scikit-learn transformer, which is cloned, and seeded if it has no seed;
    - a pair `(columns, transformer)`, which changes those columns and passes the rest on;
    - a list of these, applied in turn.

    `name` defaults to the input's names. The output columns are named after it, unless `output`
    names them. `description` and `source` are for people. A fix to a project's accepted feature
    raises its `version`.

    >>> houses = pd.DataFrame({"area": [100, 150], "rooms": [4, 5]})
    >>> Feature(["area", "rooms"], lambda df: df.area / df.rooms, "room_size").fit_transform(houses)
       room_size
    0       25.0
    1       30.0
    """

    def __init__(
        self,
        input: Hashable | Sequence[Hashable] | Callable[[pd.DataFrame], Any],
        transformer: Any = None,
        name: str | None = None,
        description: str | None = None,
        output: str | Sequence[str] | None = None,
        source: str | None = None,
        version: int = 1,
    ) -> None:
        self.input = input
        self.transformer = transformer
        self.name = name
        self.description = description
        self.output = output
        self.source = source
        self.version = version

    @property
    def label(self) -> str:
        """Its name or, if it has none, one made of its input's."""
        if self.name:
            return self.name
        return "_".join(map(str, names_in(self.input))) if is_selection(self.input) else "feature"

    def columns(self, frame: pd.DataFrame) -> Any:
        """The name, or the list of names, that `input` stands for in this table."""
        columns = self.input(frame) if callable(self.input) else self.input
        if not is_selection(columns):
            raise InputError(
                f"The input must be a column's name or a list of different ones: {columns!r:.80}"
            )
        return columns

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        """Fit, and transform the same rows. A target encoder cross-fits them, as it does alone."""
        frame = as_frame(X)
        if y is not None and len(y) != len(frame):
            raise InputError(f"X has {len(frame):,} rows, but y has {len(y):,}.")
        if isinstance(y, pd.Series):
            y = aligned(y, frame.index, notes=[])
        if isinstance(y, pd.Series | pd.DataFrame):
            y = y.reset_index(drop=True)  # As the rows of X are, so that pandas aligns the two.
        columns, step = self.columns(frame), build(self.transformer)
        result = to_frame(step.fit_transform(select(frame, columns), y))
        names, values = self._output_names(list(result.columns)), self._numbers(result)
        self.input_, self.step_, self.returned_ = columns, step, list(result.columns)
        self.output_names_, self.training_input_ = names, TrainingInput(frame, columns)
        return pd.DataFrame(values, frame.index, names)

    def transform(self, X: Any) -> pd.DataFrame:
        """The feature's values for each row of `X`, which is read as the training table was."""
        check_is_fitted(self, "output_names_")
        frame = self.training_input_.read(as_frame(X))
        result = to_frame(self.step_.transform(select(frame, self.input_)))
        if not result.columns.equals(pd.Index(self.returned_)):
            raise InputError(
                f"The feature {self.label!r} gave the columns {self.returned_!r:.80} when fitted, "
                f"but {list(result.columns)!r:.80} now. Use an encoder that learns its levels, "
                "such as OneHotEncoder."
            )
        return pd.DataFrame(self._numbers(result), frame.index, self.output_names_)

    def _output_names(self, returned: list[Hashable]) -> list[str]:
        if isinstance(self.output, list | tuple):
            if not len(self.output) == len(set(self.output)) == len(returned):
                raise InputError(
                    f"The feature {self.label!r} gives {len(returned)} column(s), so its output "
                    f"must be as many different names: {self.output!r:.80}"
                )
            return list(self.output)
        stem = str(self.output or self.label)
        if len(returned) == 1:
            return [stem]
        prefix = f"{self.input}_" if isinstance(self.input, str) else ""
        endings = [str(name).removeprefix(prefix) for name in returned]
        distinct = len(set(endings)) == len(endings)
        return [f"{stem}_{ending}" for ending in (endings if distinct else range(len(endings)))]

    def _numbers(self, result: Columns) -> Matrix:
        values = np.empty(result.shape, order="F")
        for position, (_, column) in enumerate(result.items()):
            if column.dtype.kind not in "biuf":
                column = column.astype(object).where(column.notna(), np.nan)
                if odd := [cell for cell in column.unique() if not _is_number(cell)]:
                    raise NotNumericError(
                        f"The feature {self.label!r} gives {odd[0]!r:.40}, which is not a number. "
                        "End it with an encoder."
                    )
            values[:, position] = column.to_numpy(np.float64, na_value=np.nan)
        return values


def is_feature(candidate: object) -> bool:
    """Whether it is a `Feature`, ours or Ballet's."""
    from_ballet = hasattr(type(candidate), "as_feature_engineering_pipeline")
    return isinstance(candidate, Feature) or from_ballet


def as_feature(feature: Any) -> Feature:
    """A `Feature` as it is, or a `ballet.Feature` inside one."""
    if not is_feature(feature):
        raise InputError(f"{feature!r:.80} is not a Feature.")
    if isinstance(feature, Feature):
        return feature
    output = None if feature.output == feature.name else feature.output
    details = feature.name, feature.description, output, feature.source
    return Feature(feature.input, Borrowed(feature), *details)


def _is_number(cell: object) -> bool:
    return hasattr(cell, "__float__") and not isinstance(cell, str | complex)
