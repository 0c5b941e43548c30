"""A fix to a merged module: the values that it moves, and whether it may be merged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..project import Project
from ..trials.comparison import Comparison
from ..trials.examination import Check, Examination, Values
from ..trials.ledger import Ledger
from .change import Module
from .versions import read_definition

TOLERANCE = 1e-6


class Movement(NamedTuple):
    """How one output changed on one track. `largest` is among values defined on both sides."""

    track: str
    output: str
    n_moved: int
    n_values: int
    largest: float


@dataclass(frozen=True)
class JudgedFix:
    """A fix's examination and what it moves. An accepted module has a `comparison` of evidence."""

    examination: Examination
    moved: Sequence[Movement] = ()
    comparison: Comparison | None = None

    @property
    def passes(self) -> bool:
        """Whether it conforms, and keeps whatever evidence its module has."""
        return self.examination.conforms and (self.comparison is None or self.comparison.kept)

    @property
    def n_moved(self) -> int:
        """How many values differ."""
        return sum(each.n_moved for each in self.moved)


def movements(old: Values, new: Values) -> list[Movement]:
    """The outputs with a value that differs beyond rounding. An absent one counts as undefined."""
    found = []
    for track in dict.fromkeys([*old, *new]):
        olds, news = old.get(track, {}), new.get(track, {})
        for output, column in {**olds, **news}.items():
            undefined = np.full(column.shape, np.nan)
            before, after = olds.get(output, undefined), news.get(output, undefined)
            if before.shape != after.shape:
                before = undefined
            sizes = np.abs(before[np.isfinite(before)])
            floor = TOLERANCE * float(np.median(sizes)) if sizes.size else 0.0
            moved = ~np.isclose(after, before, rtol=TOLERANCE, atol=floor, equal_nan=True)
            if moved.any():
                largest = np.fmax.reduce(np.abs(after - before)[moved])
                found.append(Movement(track, output, int(moved.sum()), moved.size, float(largest)))
    return found


def movements_from_stored(project: Project, ledger: Ledger, fresh: Examination) -> list[Movement]:
    """How an accepted module's values differ from the ledger's."""
    old = project.readable(ledger.values(ledger.accepted[fresh.key]))
    new = project.readable(fresh.values)
    # Outputs come and go with the accepted summaries, which is no change in this module.
    common = {(track, name) for track in old for name in old[track] if name in new.get(track, {})}
    return [
        each
        for each in movements(old, new)
        if each[:2] in common or each.track not in {track for track, _ in common}
    ]


def with_version_check(examination: Examination, module: Module) -> Examination:
    """A fix's examination, with the check that changed code has a higher version."""
    if module.old_text is None or not examination.conforms:
        return examination
    old, new = read_definition(module.old_text), read_definition(module.text)
    if new.version > old.version:
        check = Check("version", True, f"It goes from version {old.version} to {new.version}.")
    elif new.code == old.code:
        check = Check("version", True, "Only comments or docstrings changed.")
    else:
        advice = f"Declare `version={old.version + 1}`."
        seen = "The code changed, so stored results may be stale."
        check = Check("version", False, f"{seen}\n{advice}", new.line)
    checks = [each for each in examination.checks if each.name != check.name]
    return replace(examination, checks=[*checks, check])
