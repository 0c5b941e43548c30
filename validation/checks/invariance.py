"""A curated value does not move with the columns' order, names, units or origins."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.arrays import Vector
from metafeatures.catalogue import Measure, Summary
from metafeatures.dataset import Dataset, Task
from metafeatures.errors import Undefined

from .probes import vectors

TOLERANCE = 1e-4  # Solvers stop at slightly different points when the last bits differ.
N_SEEDS = 8
# Cells lie on a binary grid, so that none of these changes rounds them.
GRID = 2.0**-16
FACTORS = 2.0 ** np.array([9, -7, 3, -12, 14, -2, 6, -4])
OFFSETS = np.array([-37.25, 512.5, 9.125, -1000.75, 3.5, 260.25, -5.375, 71.5])


class _Probe(NamedTuple):
    X: pd.DataFrame
    y: Any
    task: Task

    def dataset(self, **settings: Any) -> Dataset:
        return Dataset(self.X, self.y, task=self.task, n_jobs=1, **settings)


def _reordered(probe: _Probe) -> _Probe:
    return probe._replace(X=probe.X.iloc[:, ::-1])


def _renamed(probe: _Probe) -> _Probe:
    names = [f"{'ZYXWVUTS'[j]}{'_id 2' * (j % 3)}" for j in range(probe.X.shape[1])]
    return probe._replace(X=probe.X.set_axis(names, axis=1))


def _rescaled(probe: _Probe) -> _Probe:
    return _with_numbers(probe, lambda column, j: column * FACTORS[j])


def _shifted(probe: _Probe) -> _Probe:
    return _with_numbers(probe, lambda column, j: column + OFFSETS[j])


CHANGES = {"order": _reordered, "names": _renamed, "units": _rescaled, "origins": _shifted}


def dependences(contribution: Measure | Summary) -> dict[str, str]:
    """For each key of `CHANGES` with which its value moves, a sentence that shows how."""
    if isinstance(contribution, Summary):
        return _summary_dependences(contribution)
    probes = [probe for probe in _probes() if probe.task in contribution.tasks]
    before = [_value(contribution, probe.dataset()) for probe in probes]
    size = max(np.abs(value[np.isfinite(value)]).max(initial=0.0) for value in before)
    found = {}
    for aspect, change in CHANGES.items():
        for probe, old in zip(probes, before, strict=True):
            if moved := _difference(old, _value(contribution, change(probe).dataset()), size):
                found[aspect] = f"With the columns' {aspect} changed, {moved}."
                break
    if "order" not in found and _reads_by_position(contribution):
        found["order"] = "It reads some columns, and ignores others, by their position alone."
    return found


def _summary_dependences(summary: Summary) -> dict[str, str]:
    for values in vectors().values():
        old, new = (_numbers(summary, each) for each in (values, np.roll(values[::-1], 2)))
        if moved := _difference(old, new, np.abs(values).max()):
            return {"order": f"With the elements' order changed, {moved}."}
    return {}


def _reads_by_position(measure: Measure) -> bool:
    """Whether it ignores one end of a table, under every seed and whatever stands there.

    `Dataset` sorts the columns, which hides this from a reordering. Yet the first of them are as
    arbitrary in that order as in the caller's.
    """

    def value(cells: Any, seed: int = 0) -> Vector:
        data = probe._replace(X=pd.DataFrame(cells)).dataset(seed=seed, keep_order=True)
        return _value(measure, data)

    def ignores(end: slice) -> bool:
        for seed in range(N_SEEDS):
            # The new cells are the most telling in the table, so a choice on merit takes them.
            changed = cells.copy()
            noise = np.random.default_rng(seed).normal(size=(len(cells), 4))
            changed[:, end] = np.exp(signal[:, None] + noise / (1 + seed))
            if _difference(value(cells, seed), value(changed, seed), 0.0):
                return False
        return True

    probe = next(probe for probe in _probes() if probe.task in measure.tasks)
    cells, signal = probe.X.to_numpy(), probe.X.sum(axis=1).rank(pct=True).to_numpy()
    if probe.y is not None:
        signal = probe.y / np.std(probe.y)
    is_moved = _difference(value(cells), value(cells[:, ::-1]), 0.0)
    return bool(is_moved) and (ignores(slice(4, 8)) or ignores(slice(0, 4)))


def _value(measure: Measure, data: Dataset) -> Vector:
    return np.sort(_numbers(measure.compute, data))


def _numbers(function: Callable[[Any], Any], subject: Any) -> Vector:
    try:
        with np.errstate(all="ignore"):
            return np.ravel(function(subject)).astype(np.float64)
    except Undefined:
        return np.array([np.nan])


def _difference(old: Vector, new: Vector, size: float) -> str | None:
    if len(old) != len(new):
        return f"it gave {len(new)} numbers in place of {len(old)}"
    moved = ~np.isclose(old, new, rtol=TOLERANCE, atol=TOLERANCE**2 * size, equal_nan=True)
    return f"{old[moved][0]:.6g} became {new[moved][0]:.6g}" if moved.any() else None


def _with_numbers(probe: _Probe, change: Callable[[Any, int], Any]) -> _Probe:
    columns = {
        name: change(column, j) if column.dtype.kind == "f" else column
        for j, (name, column) in enumerate(probe.X.items())
    }
    y = change(probe.y, 0) if probe.task == "regression" else probe.y
    return _Probe(pd.DataFrame(columns), y, probe.task)


@cache
def _probes() -> list[_Probe]:
    """For each task, eight numeric columns; then a table with levels, zeros and missing cells."""
    rng = np.random.default_rng(0)

    def on_grid(values: Any) -> Any:
        return np.round(values / GRID) * GRID

    def with_targets(X: pd.DataFrame, signal: Vector) -> Iterator[_Probe]:
        y = on_grid(signal + rng.normal(size=len(X)))
        yield _Probe(X, np.digitize(y, np.quantile(y, [0.45, 0.8])), "classification")
        yield _Probe(X, y, "regression")
        yield _Probe(X, None, "unsupervised")

    latent = rng.normal(size=(120, 8)) + rng.normal(size=(120, 1))
    numbers = on_grid(np.where(np.arange(8) % 3 == 1, np.exp(latent / 2), latent))
    n_rows = 320
    mixed = pd.DataFrame(
        {
            "height": on_grid(rng.normal(size=n_rows)),
            "colour": rng.choice(["red", "green", "blue", "grey"], size=n_rows),
            "income": on_grid(rng.lognormal(size=n_rows)),
            "visits": rng.poisson(2, size=n_rows).astype(float),
            "member": rng.choice(["yes", "no"], size=n_rows),
            "dose": np.where(rng.random(n_rows) < 0.1, np.nan, on_grid(rng.random(n_rows))),
        }
    )
    mixed_signal = mixed["height"] * mixed["visits"] + (mixed["colour"] == "red")
    return [
        *with_targets(pd.DataFrame(numbers).add_prefix("x"), latent.mean(axis=1)),
        *with_targets(mixed, mixed_signal.to_numpy()),
    ]
