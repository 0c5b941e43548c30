"""Refuse unusable settings, and say why."""

from numbers import Integral, Real
from typing import Any

import numpy as np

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
