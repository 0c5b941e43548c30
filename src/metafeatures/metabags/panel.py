"""Experts and landmarkers fitted to the same rows, and what they say of other rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from metafeatures.arrays import Matrix, Vector, sorted_quantiles
from metafeatures.errors import InputError
from metafeatures.metabags.landmarkers import LANDMARKERS, predict_shifted
from metafeatures.metabags.rowwise import Scale, sample

LANDMARK_ROWS = 5000
_DECIMALS = 6


class MetaFeature(NamedTuple):
    name: str
    kind: str
    model: str = ""


class Shifts(NamedTuple):
    """What is added to a row to make each copy that these models predict. The first adds 0."""

    experts: Matrix
    landmarkers: Matrix


class Panel:
    def __init__(
        self,
        experts: Mapping[str, Any],
        landmarkers: Sequence[str],
        X: Matrix,
        y: Vector,
        seed: int,
    ) -> None:
        self.scale, self.experts = Scale.of(y), {}
        for name, expert in experts.items():
            with _blaming(name):
                self.experts[name] = clone(expert).fit(X.copy(), y.copy())
        rows = sample(len(y), LANDMARK_ROWS, seed)
        X, y = X[rows], self.scale.apply(y[rows])
        # An expert keeps its name if a landmarker has it too.
        self.landmarkers = {
            f"{name}_landmarker" if name in experts else name: LANDMARKERS[name](X, y)
            for name in landmarkers
        }

    def describe(self, X: Matrix, shifts: Shifts) -> tuple[dict[MetaFeature, Vector], Matrix]:
        """The meta-features beyond the base ones, and a column of predictions for each expert."""
        shifted = {name: self._ask(name, X, shifts.experts) for name in self.experts}
        predictions = np.ascontiguousarray(np.transpose([v[:, 0] for v in shifted.values()]))
        consensus = predictions.mean(axis=1)
        local = {}
        for name, landmarker in self.landmarkers.items():
            view = landmarker.view(X, shifts.landmarkers)
            shifted[name] = self.scale.undo(view.predictions)
            for what, values in view.local.items():
                local[MetaFeature(f"{name}.{what}", "local", name)] = values.round(_DECIMALS)
        # Unrounded, trees would split on a model's last bits, which can vary with the batch.
        decimals = _DECIMALS - int(np.floor(np.log10(self.scale.spread)))
        performance = {
            MetaFeature(f"{name}.{what}", "performance", name): values.round(decimals)
            for name, around in shifted.items()
            for what, values in _performance(around, consensus).items()
        }
        return performance | local, predictions

    def _ask(self, name: str, X: Matrix, shifts: Matrix) -> Matrix:
        with _blaming(name):
            predictions = predict_shifted(self.experts[name].predict, X, shifts)
        if not np.isfinite(predictions).all():
            raise InputError(f"The expert {name!r} predicts NaN or infinity for some rows.")
        return predictions


def _performance(around: Matrix, consensus: Vector) -> dict[str, Vector]:
    plain, noisy = around[:, 0], np.sort(around[:, 1:], axis=1)
    found = {"prediction": plain, "lead": plain - consensus}
    if n_copies := noisy.shape[1]:
        counts = np.full(len(noisy), n_copies)
        q1, q3 = sorted_quantiles(noisy.T, counts, np.array([0.25, 0.75]))
        found |= {"mean": noisy.mean(axis=1), "sd": noisy.std(axis=1), "q1": q1, "q3": q3}
    return found


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note(f"Raised by the expert {name!r}, which is given a matrix of numbers.")
        raise
