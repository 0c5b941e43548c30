"""The map of the reference datasets, with one table and its nearest marked."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from metafeatures.arrays import Matrix, Vector
from metafeatures.metadataset.similarity import Neighbourhood
from metafeatures.reports.plots import Axis, Dot, Plot

CLEARANCE = 9  # In percent of the plot. On a phone, that is just over the width of a marker.
_PLACES = np.mgrid[2:100:2, 2:100:2].reshape(2, -1).T.astype(float)


def table_map(space: Neighbourhood, own: Vector, nearest: Sequence[str]) -> tuple[Plot, float]:
    """The first two principal components, and the share of the variation that they show."""
    centre = space.positions.mean(axis=0)
    centred = space.positions - centre
    variances, directions = np.linalg.eigh(centred.T @ centred)
    directions = directions[:, :-3:-1]
    directions = directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])
    labels = [_label(direction, space.values.columns) for direction in directions.T]
    points, own = centred @ directions, (own - centre) @ directions
    x, y = map(Axis.around, np.vstack([points, own]).T, labels, [None, None])
    plot = Plot("A map of the reference datasets, with this table and those most like it", x, y)
    where = dict(zip(space.values.index, points, strict=True))
    for name, (across, up) in where.items():
        plot.add_dot(across, up, "faint", name)
    plot.add_dot(own[0], own[1], "own", "This table")
    for name in nearest:
        plot.add_dot(where[name][0], where[name][1], "spot", name)
    _number_the_spots(plot)
    return plot, variances[-2:].sum() / (variances.sum() or 1)


def _label(direction: Vector, outputs: "pd.Index[str]") -> str:
    loadings = direction[: len(outputs)]
    leading = np.argsort(-np.abs(loadings), kind="stable")[:2]
    words = (f"{'higher' if loadings[at] > 0 else 'lower'} {outputs[at]}" for at in leading)
    return ", ".join(words).capitalize()


def _number_the_spots(plot: Plot) -> None:
    """Each number takes the closest place at which it hides no marker, with a line to its spot."""
    taken: Matrix = np.array([dot[:2] for dot in plot.dots if dot.style != "faint"])
    for rank, spot in enumerate([dot for dot in plot.dots if dot.style == "spot"], 1):
        free = _PLACES[np.linalg.norm(_PLACES[:, None] - taken, axis=2).min(axis=1) >= CLEARANCE]
        x, y = free[np.linalg.norm(free - spot[:2], axis=1).argmin()].tolist()
        taken = np.vstack([taken, [x, y]])
        plot.lines.append((f"M{spot.x:g} {spot.y:g}L{x:g} {y:g}", "leader"))
        plot.dots.append(Dot(x, y, "near", spot.tip, str(rank)))
