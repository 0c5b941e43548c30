"""A verdict and its grounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Self

from metafeatures.selection.accepted import AcceptedSet, Blocks, Evidence
from metafeatures.selection.baseline import AddedValue
from metafeatures.selection.insight import held_out_r2

from .examination import Examination
from .guidance import Help
from .ledger import LedgerEntry

if TYPE_CHECKING:
    from .comparison import Comparison

CLOSE_RESEMBLANCE = 0.9


@dataclass(frozen=True)
class TrackResult:
    """The test on one track's open rows, and the held-out R2 without the candidate and with it."""

    test: AddedValue
    r2_without: float
    r2_with: float


@dataclass(frozen=True)
class Report:
    """What the judge makes of an examination.

    `entry` is the line that recording it adds, if any. `precedent` is the line that settled it, if
    this very text has been judged before. `comparison` sets a fix against the accepted text.
    `resembles` maps accepted modules to correlations, and `near_copies` modules that are out.
    """

    examination: Examination
    verdict: Literal["accepted", "rejected", "invalid"]
    ledger: str
    p_value: float | None = None
    alpha: float | None = None
    entry: LedgerEntry | None = None
    precedent: LedgerEntry | None = None
    tracks: Mapping[str, TrackResult] = field(default_factory=dict)
    resembles: Mapping[str, float] = field(default_factory=dict)
    open_p: float | None = None
    comparison: "Comparison | None" = None
    near_copies: Mapping[str, float] = field(default_factory=dict)
    helps: Mapping[str, Help] = field(default_factory=dict)

    @property
    def is_tested(self) -> bool:
        """Whether the candidate has anything that the accepted columns lack."""
        return any(result.test.degrees_of_freedom for result in self.tracks.values())

    @property
    def is_forecast(self) -> bool:
        """Whether the verdict awaits a trial on the sealed families."""
        is_settled = self.precedent or self.comparison or not self.examination.is_curatable
        return self.examination.is_forecast and self.verdict != "invalid" and not is_settled

    @property
    def p_value_today(self) -> float:
        """The p-value on the open rows against today's accepted set, whatever the ledger says."""
        return Evidence({track: result.test for track, result in self.tracks.items()}).p_value

    def at_level(self, alpha: float) -> Self:
        """The report with the verdict that its p-value gets at this level."""
        passed = self.p_value is not None and self.p_value <= alpha
        return replace(self, alpha=alpha, verdict="accepted" if passed else "rejected")


def track_results(blocks: Blocks, rest: AcceptedSet, evidence: Evidence) -> dict[str, TrackResult]:
    """Each track's test, with the held-out R2 beside it."""
    return {
        track: TrackResult(test, *held_out_r2(rest.baseline(track), blocks[track]))
        for track, test in evidence.tracks.items()
    }
