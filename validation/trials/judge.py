"""Turn an examination's numbers into a verdict, with trusted targets, settings and ledger."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from metafeatures.arrays import Matrix
from metafeatures.errors import InputError
from metafeatures.selection.accepted import AcceptedSet, Blocks
from metafeatures.selection.baseline import AddedValue
from metafeatures.selection.insight import held_out_r2, resemblance
from metafeatures.selection.targets import Targets

from .examination import Examination, Values
from .ledger import Ledger, LedgerEntry

N_RESEMBLANCES = 3


@dataclass(frozen=True)
class TrackResult:
    """The test on one track, and the held-out R2 without the candidate and with it."""

    test: AddedValue
    r2_without: float
    r2_with: float


@dataclass(frozen=True)
class Report:
    """A verdict and its grounds.

    `entry` is the line that recording it adds, if any. `precedent` is the line that settled it, if
    this very text has been judged before. `resembles` maps accepted modules to correlations.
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

    @property
    def is_tested(self) -> bool:
        """Whether the candidate has anything that the accepted columns lack."""
        return any(result.test.degrees_of_freedom for result in self.tracks.values())


class Judge:
    """Judges examinations against one ledger. It never imports a contribution.

    The accepted modules' values are stored beside the ledger, unless `values_of` supplies them.
    """

    def __init__(
        self,
        tracks: Mapping[str, Targets],
        ledger: Ledger,
        values_of: Callable[[LedgerEntry], Values] | None = None,
    ) -> None:
        self.tracks = tracks
        self.ledger = ledger
        self._stores_values = values_of is None
        self._values_of = values_of or ledger.values
        self._blocks_of: dict[tuple[str, str], Blocks] = {}

    def judge(self, examination: Examination) -> Report:
        """The verdict that the examination would get now. Nothing is charged.

        A new text of an accepted module is tested against the other accepted ones.
        """
        ledger = self.ledger
        where = f"{ledger.label}, {ledger.account.n_trials} trials"
        if not examination.conforms:
            return Report(examination, "invalid", where)
        if examination.reference != ledger.opening.reference:
            raise InputError(
                f"The values are for reference {examination.reference!r:.80}, but the ledger is "
                f"kept on {ledger.opening.reference!r}. Update, and run the check again."
            )
        key = f"{examination.subject} {examination.name}"
        blocks, rest = to_blocks(examination.values, self.tracks), self._accepted(without=key)
        evidence = rest.test(blocks)
        history = ledger.history(key, examination.digest)
        # A withdrawn acceptance comes back at the level that it has paid for.
        alpha = (history[0].alpha if history else None) or ledger.account.alpha
        report = Report(
            examination,
            "accepted" if evidence.p_value <= alpha else "rejected",
            where,
            evidence.p_value,
            alpha,
            tracks={
                track: TrackResult(test, *held_out_r2(rest.baseline(track), blocks[track]))
                for track, test in evidence.tracks.items()
            },
            resembles=_most_alike(blocks, rest),
        )
        if history and history[-1].kind != "withdrawal":
            last = history[-1]
            verdict: Literal["accepted", "rejected"] = "accepted" if last.admits else "rejected"
            return replace(report, verdict=verdict, p_value=last.p_value, precedent=last)
        return replace(report, entry=self._entry(report, known=bool(history)))

    def record(
        self,
        examination: Examination,
        *,
        revision: bool = False,
        author: str | None = None,
        commit: str | None = None,
        pull_request: int | None = None,
    ) -> Report:
        """Judge, and add the outcome to the ledger. A text that it knows already costs nothing.

        With `revision`, the examination replaces the accepted module of its name, without a trial.
        """
        report = self.judge(examination)
        if report.entry is None:
            return report
        if revision != (report.entry.key in self.ledger.accepted):
            raise InputError(
                f"The {report.entry.key} is not in the accepted set, so it cannot be revised."
                if revision
                else f"The {report.entry.key} is accepted already. Record a change as a revision."
            )
        entry = replace(report.entry, author=author, commit=commit, pull_request=pull_request)
        stored = examination.values if entry.admits and self._stores_values else None
        self.ledger.append(entry, stored)
        return replace(report, entry=entry, verdict="accepted" if entry.admits else "rejected")

    def retest(self, key: str) -> Report:
        """The evidence for an accepted module, against the others."""
        entry = self.ledger.accepted[key]
        identity = entry.subject, entry.name, entry.digest, entry.reference
        return self.judge(Examination(*identity, (), self._values_of(entry), entry.seconds or 0.0))

    def redundant(self) -> dict[str, float]:
        """The keys that pruning would drop, in order, each with its p-value against the rest."""
        costs = {key: entry.seconds or 0.0 for key, entry in self.ledger.accepted.items()}
        return dict(self._accepted().prune(self.ledger.opening.prune_above, costs))

    def prune(self) -> list[LedgerEntry]:
        """Record what `redundant` proposes."""
        return [self.ledger.remove("prune", key, p_value=p) for key, p in self.redundant().items()]

    def _accepted(self, without: str | None = None) -> AcceptedSet:
        members = {}
        for key, entry in self.ledger.accepted.items():
            if key != without:
                if (key, entry.digest) not in self._blocks_of:
                    blocks = to_blocks(self._values_of(entry), self.tracks)
                    self._blocks_of[key, entry.digest] = blocks
                members[key] = self._blocks_of[key, entry.digest]
        return AcceptedSet(self.tracks, members)

    def _entry(self, report: Report, *, known: bool) -> LedgerEntry | None:
        examination, account = report.examination, self.ledger.account
        passed = report.verdict == "accepted"
        revision = LedgerEntry(
            "revision",
            examination.subject,
            examination.name,
            examination.digest,
            examination.reference,
            account.wealth,
            p_value=report.p_value,
            seconds=float(f"{examination.seconds:.3g}"),
        )
        if revision.key in self.ledger.accepted:
            return revision
        if known:
            return revision if passed else None
        return replace(
            revision,
            kind="trial",
            verdict="accepted" if passed else "rejected",
            alpha=report.alpha if report.is_tested else None,
            wealth=(account.after(passed) if report.is_tested else account).wealth,
        )


def to_blocks(values: Values, tracks: Mapping[str, Targets]) -> dict[str, Matrix]:
    """A block for each track on which there are values. They must fit the track."""
    for track, columns in values.items():
        if track not in tracks:
            raise InputError(f"There are values for the unknown track {track!r:.80}.")
        if any(column.shape != (tracks[track].n_rows,) for column in columns.values()):
            raise InputError(f"The {track} track needs {tracks[track].n_rows} values an output.")
    return {
        track: tracks[track].block(np.column_stack(list(columns.values())))
        for track, columns in values.items()
        if columns
    }


def _most_alike(blocks: Blocks, accepted: AcceptedSet) -> dict[str, float]:
    pairs = [
        pair
        for track, block in blocks.items()
        for pair in resemblance(block, accepted.baseline(track).blocks).items()
    ]
    strongest = dict(sorted(pairs, key=lambda pair: pair[1]))
    return dict(sorted(strongest.items(), key=lambda pair: -pair[1])[:N_RESEMBLANCES])
