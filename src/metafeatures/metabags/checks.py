"""Refuse unusable settings and targets, and say why."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from metafeatures.arrays import Vector
from metafeatures.errors import InputError


def check_counts(estimator: object, **least: int) -> None:
    """Each named parameter must be a whole number of at least its value here."""
    for name, low in least.items():
        value = getattr(estimator, name)
        if not (isinstance(value, Integral) and int(value) >= low):
            raise InputError(f"{name} must be a whole number of at least {low}, not {value!r}.")


def check_amount(name: str, value: Any, at_most: float = np.inf) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) <= at_most and float(value) < np.inf):
        bounds = f"from 0 to {at_most:g}" if at_most < np.inf else "of 0 or more"
        raise InputError(f"{name} must be a number {bounds}, not {value!r}.")


def as_target(y: Any, n_rows: int) -> Vector:
    if y is None:
        raise InputError("Fitting requires y to be passed, but the target y is None.")
    values = column_or_1d(np.asarray(y), warn=True)
    if values.dtype.kind in "mM":
        raise InputError("The target holds dates or durations. Turn them into numbers.")
    try:
        target = np.where(pd.isna(values), np.nan, values.astype(object)).astype(float)
    except (ValueError, TypeError) as error:
        raise InputError(f"MetaBags is for regression, and y is not numeric: {error}.") from error
    if len(target) != n_rows:
        raise InputError(f"X has {n_rows:,} rows and y has {len(target):,}.")
    if n_gaps := np.count_nonzero(~np.isfinite(target)):
        raise InputError(f"y is NaN or infinite in {n_gaps:,} of the rows. Leave them out.")
    return target
