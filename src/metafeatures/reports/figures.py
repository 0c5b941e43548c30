"""A study's plots as matplotlib figures, sized for a paper. None touches pyplot's state."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from metafeatures.reports.instance_space import OTHER, TIED, InstanceSpace

WIDTH = 6.5  # Inches.
# Okabe and Ito's colours, which the colour-blind can tell apart; markers do the same in print.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8f8600")
MARKERS = "osD^vPX"
GREY, EMPTY = "#7d8794", "#e6e9ee"


def choosers(evaluation: pd.DataFrame, metric: str) -> Figure:
    """The advisor's regret, beside that of a fixed choice, a random one and the oracle."""
    table = pd.DataFrame(evaluation.attrs["choosers"]).T
    figure, axes = _intervals(table, "regret", table.index == "advisor")
    axes.set_xlabel(_plain(f"Mean regret in {metric} on held-out datasets, with 95% interval"))
    return figure


def importance(measures: pd.DataFrame) -> Figure:
    figure, axes = _intervals(measures, "importance", measures["accepted"].to_numpy())
    axes.xaxis.set_major_formatter(
        PercentFormatter(1, decimals=None if measures["high"].max() < 0.1 else 0)
    )
    axes.set_xlabel("Variation explained, with 95% interval\n(filled: accepted)")
    return figure


def winners(space: InstanceSpace) -> Figure:
    """The best algorithm on each dataset, and the regions that have no dataset."""
    figure = Figure((WIDTH, 5.6), layout="constrained")
    axes = _map(figure.add_subplot(), space)
    centres = np.linspace(0, 1, 300)
    axes.contourf(centres, centres, space.empty(len(centres)).T, [0.5, 1], colors=EMPTY)
    size, handles = float(np.clip(6000 / len(space.points), 3, 26)), []
    for number, kind in enumerate(space.winners.cat.categories):
        if kind in (OTHER, TIED):
            style = {"facecolors": "none" if kind == TIED else GREY, "edgecolors": GREY}
        else:
            style = {"facecolors": COLOURS[number], "marker": MARKERS[number], "edgecolors": "none"}
        across, up = space.points[space.winners == kind].T
        dots = axes.scatter(across, up, size, linewidths=0.5, label=_plain(kind), **style)  # type: ignore[arg-type]
        handles.append(dots)
    figure.legend(
        handles=[*handles, Patch(color=EMPTY, label="no datasets"), *axes.lines],
        loc="outside lower center",
        ncols=2 if max(map(len, space.winners.cat.categories)) > 24 else 3,
        frameon=False,
        fontsize=8,
        title="Best algorithm",
    )
    axes.set_xlabel(_axis_label(space.labels[0]), fontsize=9)
    axes.set_ylabel(_axis_label(space.labels[1]), fontsize=9)
    return figure


def footprints(space: InstanceSpace) -> Figure:
    """For each algorithm, the share of the datasets in each cell of the map on which it is good."""
    n_algorithms = space.good.shape[1]
    n_across = min(n_algorithms, 5 if n_algorithms > 12 else 4 if n_algorithms > 6 else 3)
    n_down = math.ceil(n_algorithms / n_across)
    figure = Figure((WIDTH, 0.9 + n_down * 1.1 * WIDTH / n_across), layout="constrained")
    for number, name in enumerate(space.good.columns, 1):
        axes = _map(figure.add_subplot(n_down, n_across, number), space, 9)
        shares = space.footprint(name).T
        image = axes.imshow(shares, "cividis_r", origin="lower", extent=(0, 1, 0, 1), clim=(0, 1))
        axes.set_title(_plain(textwrap.fill(name, 85 // n_across)), fontsize=7)
    label = "Share of datasets on which it is good (white: no datasets)"
    figure.colorbar(image, ax=figure.axes, location="bottom", label=label, fraction=0.03, aspect=50)
    return figure


def _intervals(table: pd.DataFrame, column: str, filled: np.ndarray) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH, 0.9 + 0.25 * len(table)), layout="constrained")
    axes, rows = figure.add_subplot(), np.arange(len(table))
    colours = np.where(filled, COLOURS[0], GREY).tolist()
    axes.hlines(rows, table["low"], table["high"], colours)
    faces = np.where(filled, COLOURS[0], "white").tolist()
    axes.scatter(table[column], rows, c=faces, edgecolors=colours, zorder=3, clip_on=False)
    axes.set_yticks(rows, [_plain(name) for name in table.index])
    axes.set(ylim=(len(table) - 0.5, -0.5), xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _map(axes: Axes, space: InstanceSpace, size: float = 16) -> Axes:
    axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
    for across, up in space.own:
        axes.plot(across, up, "*", ms=size, mfc="red", mec="white", zorder=4, label="new dataset")
    return axes


def _axis_label(words: str) -> str:
    return _plain(textwrap.fill(f"{words} →", 60))


def _plain(text: str) -> str:
    """Matplotlib would read what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")
