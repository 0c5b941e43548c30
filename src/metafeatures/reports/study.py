"""An advisor's study, as one page or as figures."""

import os
from collections.abc import Iterator
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from metafeatures.advice import Advisor
from metafeatures.advice.model import MIN_FAMILIES
from metafeatures.arrays import Mask
from metafeatures.errors import InputError, require_extra
from metafeatures.outputs import replacing
from metafeatures.reports.instance_space import GOOD_WITHIN, OTHER, TIED, InstanceSpace
from metafeatures.reports.rendering import render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_DOTS = 3000
N_MEASURES, N_MISSES = 15, 10
EMPTY_CELLS = 120
SHADES = (0, 1e-9, 0.5, 1, 2)  # Good on none of a cell's datasets, under half, most, all.


class Study:
    """What an advisor's results show.

    Parameters
    ----------
    advisor
        Any advisor with more than three families of datasets.
    X, y, features
        A new dataset to mark on the map and to advise on, as for `Advisor.recommend`.
    title
        The page's heading.
    """

    def __init__(
        self,
        advisor: Advisor,
        X: Any = None,
        y: Any = None,
        *,
        features: Any = None,
        title: str = "Which algorithm, where?",
    ) -> None:
        if advisor.meta.families.nunique() <= MIN_FAMILIES:
            raise InputError(f"A study takes more than {MIN_FAMILIES} families of datasets.")
        self.advisor, self.title = advisor, title
        self._new = None
        if X is not None or features is not None:
            self._new = advisor.describe(X, y, features=features)

    @cached_property
    def space(self) -> InstanceSpace:
        """The map."""
        return InstanceSpace.of(self.advisor, self._new and self._new.values)

    def figures(self) -> "dict[str, Figure]":
        """`choosers`, `importance`, `map` and `footprints`. They need the `plot` extra."""
        require_extra("matplotlib", "plot")
        from metafeatures.reports import figures

        return {
            "choosers": figures.choosers(self.advisor.evaluate(), self.advisor.meta.metric),
            "importance": figures.importance(self.advisor.importance().head(N_MEASURES)),
            "map": figures.winners(self.space),
            "footprints": figures.footprints(self.space),
        }

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the page: one HTML file that loads nothing else."""
        advisor, space = self.advisor, self.space
        held_out, importance = advisor.held_out(), advisor.importance()
        empty = space.empty(EMPTY_CELLS)
        page = render(
            "study.html",
            title=self.title,
            meta=advisor.meta,
            notes=advisor.notes,
            has_folds="fold" in advisor.meta.tasks,
            evaluation=advisor.evaluate(),
            importance=importance,
            measures=importance.head(max(N_MEASURES, importance["accepted"].sum())),
            algorithms=self._algorithms(held_out),
            misses=held_out[held_out["regret"] > 0].nlargest(N_MISSES, "regret"),
            space=space,
            styles=self._styles(),
            dots=list(self._dots(held_out)),
            empty={"path": _outline(empty), "share": empty.mean(), "cells": EMPTY_CELLS},
            footprints={name: self._shades(name) for name in space.good.columns},
            good_within=GOOD_WITHIN,
            advice=self._new and advisor.rank(self._new),
            version=version("metafeatures"),
        )
        with replacing(Path(path)) as unfinished:
            unfinished.write_bytes(page)

    def _algorithms(self, held_out: pd.DataFrame) -> pd.DataFrame:
        meta = self.advisor.meta
        columns = {
            "score": meta.scores.mean(),
            "regret": meta.regrets.mean(),
            "best": (meta.regrets[meta.regrets.max(axis=1) > 0] == 0).sum(),
            "picked": held_out["pick"].value_counts(),
            "missing": meta.scores.isna().sum(),
        }
        return pd.DataFrame(columns).fillna(0).sort_values("regret", kind="stable")

    def _styles(self) -> dict[str, str]:
        special = {OTHER: "other", TIED: "tied"}
        kinds = self.space.winners.cat.categories
        return {kind: special.get(kind, f"c{number}") for number, kind in enumerate(kinds)}

    def _dots(self, held_out: pd.DataFrame) -> Iterator[tuple[float, float, str, str]]:
        """Mixed, so that no algorithm's dots cover another's by their order."""
        for row in np.random.default_rng(0).permutation(len(held_out))[:MOST_DOTS]:
            across, up = 100 * self.space.points[row]
            tip = f"{held_out.index[row]}: {held_out['best'].iloc[row]}"
            yield round(across, 1), round(100 - up, 1), self.space.winners.iloc[row], tip

    def _shades(self, algorithm: str) -> list[str]:
        shades = np.digitize(self.space.footprint(algorithm), SHADES)
        return [_outline(shades == shade) for shade in range(1, len(SHADES))]


def _outline(cells: Mask) -> str:
    """An SVG path that covers the true cells of a grid, across x up, a strip for each run.

    >>> _outline(np.array([[True, True], [False, True]]))
    'M0 0h1v2h-1zM1 0h1v1h-1z'
    """
    steps = np.diff(cells[:, ::-1].astype(int), prepend=0, append=0)
    runs = zip(np.argwhere(steps == 1), np.argwhere(steps == -1), strict=True)
    return "".join(f"M{across} {top}h1v{end - top}h-1z" for (across, top), (_, end) in runs)
