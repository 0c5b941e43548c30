"""A feature and the rows that it is tried on. Only child processes hold one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from metafeatures.arrays import Integers
from metafeatures.features import Feature
from metafeatures.features.feature import NotNumericError
from metafeatures.features.steps import RowCountError

from ..checks.runner import Failed
from ..checks.source import Source
from ..checks.watching import Observation, watch
from .crossfit import CrossFit
from .problem import Problem

PROBE_ROWS = 2_000
INCOMPLETE_ROWS = 10
TOLERANCE = 1e-5  # Of a column's standard deviation. Single precision must pass.


@dataclass
class FeatureUnderTest:
    """What the checks have in common. The first ones fill in `feature`, and then `problem`."""

    contribution: Any
    """A `Source`, or a feature itself."""
    head: pd.DataFrame
    """The first rows of the table, in all columns but the target."""
    target: str

    def __post_init__(self) -> None:
        self.found: dict[str, Any] = {}
        self.seconds = 0.0
        self.feature: Feature
        self.problem: Problem

    @cached_property
    def probe(self) -> Integers:
        """A random sample of rows, led by rows with missing cells, however rare those are."""
        order = np.random.default_rng(0).permutation(len(self.problem.X))
        missing = self.problem.X.isna().to_numpy()[order]
        incomplete = order[np.unique(missing.argmax(axis=0)[missing.any(axis=0)])][:INCOMPLETE_ROWS]
        return pd.unique(np.concatenate([incomplete, order[:PROBE_ROWS]]))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The probe's rows. The first quarter of them is not used for fitting."""
        return self.problem.X.iloc[self.probe]

    @cached_property
    def training(self) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
        """The rest of the probe, and its targets."""
        train = self.probe[len(self.probe) // 4 :]
        return self.problem.X.iloc[train], self.problem.y.iloc[train]

    @cached_property
    def fitted(self) -> Any:
        """The feature, fitted on `training`."""
        return clone(self.feature).fit(*self.training)

    @cached_property
    def values(self) -> pd.DataFrame:
        """What `fitted` gives for `rows`."""
        values: pd.DataFrame = self.fitted.transform(self.rows)
        return values

    @cached_property
    def crossfit(self) -> CrossFit:
        """Its fits on the whole table."""
        return CrossFit(self.feature, self.problem)


def difference(values: pd.DataFrame, other: pd.DataFrame, like: pd.DataFrame) -> str | None:
    """The first cell in which two results differ by more than rounding, given `like`'s spread."""
    if not values.columns.equals(other.columns):
        return f"the columns {list(values.columns)!r:.80} and {list(other.columns)!r:.80}"
    spread = np.nan_to_num(like.where(np.isfinite(like)).std().to_numpy())
    one, two = values.to_numpy(), other.to_numpy()
    for row, column in np.argwhere(
        ~np.isclose(one, two, rtol=1e-12, atol=TOLERANCE * spread, equal_nan=True)
    ):
        return f"{one[row, column]:.10g} and {two[row, column]:.10g}"
    return None


_current: list[FeatureUnderTest] = []


def set_up(case: FeatureUnderTest) -> None:
    """Make this the feature that `attempt` works on."""
    _current[:] = [case]


def attempt(action: Callable[[FeatureUnderTest], Any]) -> Observation:
    """Observe an action on the feature. If it fails a check, its value is the `Failed`."""
    (case,) = _current

    def outcome() -> Any:
        try:
            return action(case)
        except Failed as failure:
            return failure
        except RowCountError as error:
            remedy = "Return one value, or one row, for each row. Fill missing cells; drop no row."
            return Failed(str(error), remedy, fatal=True, check="keeps_row_count")
        except NotNumericError as error:
            remedy = 'For categories, use OneHotEncoder(handle_unknown="ignore").'
            return Failed(str(error), remedy, fatal=True, check="numeric_output")

    is_file = isinstance(case.contribution, Source)
    return watch(outcome, case.contribution.path if is_file else Path())
