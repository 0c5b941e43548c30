"""Lay out plots for the `plot` macro, which draws them as SVG.

Positions are percentages of the plot's area. A plot therefore fills any width while its text keeps
its size, and takes its colours from the page.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from metafeatures.arrays import Vector

N_BINS = 30
MOST_TICKS = 6
FENCE = 5  # How many interquartile ranges a histogram reaches beyond the quartiles.
LOG_ABOVE = 40  # The ratio of greatest to least value from which an axis may be logarithmic.


def number(value: float) -> str:
    """A number for people: three digits, or all the digits of a count.

    >>> [number(x) for x in (0.12345, 12345.6, 2.5e-9, math.nan)]
    ['0.123', '12,346', '2.5e-09', 'undefined']
    """
    if math.isnan(value):
        return "undefined"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value + 0.0:.3g}"


def percent(share: float) -> str:
    """A share as a percentage."""
    return "undefined" if math.isnan(share) else f"{number(100 * share)}%"


@dataclass(frozen=True)
class Axis:
    """A scale from values to percentages. One without `show` has no ticks."""

    low: float
    high: float
    label: str = ""
    log: bool = False
    show: Callable[[float], str] | None = number

    @classmethod
    def around(
        cls, values: ArrayLike, label: str = "", show: Callable[[float], str] | None = number
    ) -> Self:
        """A linear axis that spans the values."""
        numbers = np.asarray(values, float)
        low, high = float(numbers.min()), float(numbers.max())
        margin = 0 if high > low else abs(low) or 1
        return cls(low - margin, high + margin, label, show=show)

    def position(self, values: ArrayLike) -> Vector:
        """Where the values fall. One beyond an end of the axis is put at that end."""
        scale = np.log if self.log else np.asarray
        low, high = scale(self.low), scale(self.high)
        inside = np.clip(np.asarray(values, dtype=float), self.low, self.high)
        positions: Vector = np.round(100 * (scale(inside) - low) / (high - low), 2)
        return positions

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """The position and text of a few round values."""
        if self.show is None:
            return []
        if self.log:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            steps = (1, 3) if len(powers) < MOST_TICKS else (1,)
            values = [m * 10.0**k for k in powers[:: len(powers) // 7 + 1] for m in steps]
        else:
            least = (self.high - self.low) / (MOST_TICKS - 1)
            unit = 10.0 ** math.floor(math.log10(least))
            step = next(m * unit for m in (1, 2, 5, 10) if m * unit >= least)
            values = [(self.low // step + index) * step for index in range(MOST_TICKS + 2)]
        slack = 1e-9 * (self.low if self.log else self.high - self.low)
        inside = [value for value in values if self.low - slack <= value <= self.high + slack]
        return [(float(self.position(value)), self.show(value)) for value in inside]


class Dot(NamedTuple):
    x: float
    y: float
    style: str
    tip: str
    text: str


@dataclass
class Plot:
    """Axes and marks. `description` stands in for the picture, and a `style` is a CSS class."""

    description: str
    x: Axis
    y: Axis
    bars: list[tuple[float, float, float]] = field(default_factory=list)
    """The left edge, width and height of each."""
    lines: list[tuple[str, str]] = field(default_factory=list)
    """The SVG path and style of each."""
    dots: list[Dot] = field(default_factory=list)
    marker: float | None = None

    def add_dot(self, x: float, y: float, style: str, tip: str, text: str = "") -> None:
        """A point, with a `tip` under the pointer and a short `text` upon it."""
        self.dots.append(Dot(float(self.x.position(x)), self._down(y).item(), style, tip, text))

    def add_steps(self, x: ArrayLike, y: ArrayLike, style: str) -> None:
        """A line that holds each `y` until the next `x`."""
        first, *later = zip(self.x.position(x), self._down(y), strict=True)
        path = "M{:g} {:g}".format(*first) + "".join("H{:g}V{:g}".format(*at) for at in later)
        self.lines.append((path, style))

    def _down(self, y: ArrayLike) -> Vector:
        return np.round(100 - self.y.position(y), 2)


def histogram(
    description: str,
    values: Iterable[float],
    marker: float = math.nan,
    show: Callable[[float], str] = number,
) -> Plot | None:
    """The distribution of the defined values, if there are any. The end bars take in the tails."""
    known = np.array([value for value in values if math.isfinite(value)])
    if not len(known):
        return None
    axis, n_bins = _histogram_axis(known, marker, show), N_BINS
    if not axis.log and axis.high - axis.low < 2 * N_BINS and _are_counts(known):
        # Counts get a bar each, since bins that straddle them would make a comb.
        axis = Axis(math.floor(axis.low) - 0.5, math.ceil(axis.high) + 0.5, show=show)
        n_bins = round(axis.high - axis.low)
    counts, edges = np.histogram(axis.position(known), n_bins, (0, 100))
    plot = Plot(description, axis, Axis(0, int(counts.max()), show=None))
    heights = plot.y.position(counts)
    plot.bars = [(a, 100 / n_bins, h) for a, h in zip(edges[:-1], heights, strict=True) if h]
    plot.marker = float(axis.position(marker)) if math.isfinite(marker) else None
    return plot


def _histogram_axis(known: Vector, marker: float, show: Callable[[float], str]) -> Axis:
    low, q1, q3, high = np.quantile(known, [0.02, 0.25, 0.75, 0.98], method="nearest")
    if high > LOG_ABOVE * low > 0 and q3 < high / 3:
        ends = [low, high, np.clip(marker, low / 10, high * 10) if marker > 0 else low]
        return Axis(min(ends), max(ends), log=True, show=show)
    if q3 > q1:  # A long tail would squash the rest into one bar.
        low, high = max(low, q1 - FENCE * (q3 - q1)), min(high, q3 + FENCE * (q3 - q1))
    reach = high - low or math.inf
    near = np.clip(marker, low - reach, high + reach) if math.isfinite(marker) else low
    return Axis.around([low, high, near], show=show)


def _are_counts(values: Vector) -> bool:
    return bool((values == values.round()).all() and np.abs(values).max() < 1e12)
