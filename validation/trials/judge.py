"""Turn an examination's numbers into a verdict, with trusted targets, settings and ledger."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from metafeatures.arrays import Matrix
from metafeatures.errors import InputError
from metafeatures.selection.accepted import AcceptedSet, Blocks, Evidence
from metafeatures.selection.insight import resemblance
from metafeatures.selection.targets import Targets

from .comparison import Comparison, compare_blocks
from .examination import Examination, Values
from .ledger import Ledger, LedgerEntry
from .report import Report, track_results

N_RESEMBLANCES = 3


class Judge:
    """Judges examinations against one ledger, in one stage. It never imports a contribution.

    The accepted modules' values are stored beside the ledger, unless `values_of` supplies them.
    Here every row is open. `ReferenceJudge` seals some, and adds the second stage.
    """

    is_sealed = False
    """Whether some rows are kept from forecasts, so that a trial needs a seed for their views."""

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
        self._blocks_of: dict[LedgerEntry, Blocks] = {}

    def blocks(self, values: Values) -> Blocks:
        """A module's values as they are tested."""
        return to_blocks(values, self.tracks)

    def judge(self, examination: Examination, *, retrial: bool = False) -> Report:
        """The verdict that the examination would get now. Nothing is charged.

        A new text of an accepted module has no trial, but must keep that module's evidence. With
        `retrial`, the ledger's earlier verdict on this very text is set aside.
        """
        ledger, key = self.ledger, examination.key
        if not examination.conforms:
            return Report(examination, "invalid", self._where())
        report = self._test(examination)
        history = ledger.history(key, examination.digest)
        holder = ledger.accepted.get(key)
        if not examination.is_curatable:
            return replace(report, verdict="rejected")
        if holder and holder.digest != examination.digest:
            return self._as_revision(report)
        last = holder or (history[-1] if history and not retrial else None)
        # A text that a revision replaced, in a module that has since left, is tried afresh.
        if last and (holder or not (last.admits or last.kind == "withdrawal")):
            return replace(
                report,
                verdict="accepted" if holder else "rejected",
                p_value=last.p_value,
                alpha=_paid_level(history),
                open_p=last.open_p,
                precedent=last,
            )
        if last and last.kind == "withdrawal":
            # A withdrawn acceptance comes back at the level that it has paid for.
            report = report.at_level(_paid_level(history) or ledger.account.alpha)
            passed = report.verdict == "accepted"
            return replace(report, entry=self._revision(report) if passed else None)
        return replace(report, entry=self._trial(report, retrial=bool(history)))

    def record(
        self,
        examination: Examination,
        *,
        revision: bool = False,
        retrial: bool = False,
        author: str | None = None,
        commit: str | None = None,
        pull_request: int | None = None,
    ) -> Report:
        """Judge, and add the outcome to the ledger. A text that it knows already costs nothing.

        With `revision`, the examination replaces the accepted module of its name, if it keeps its
        evidence. With `retrial`, a text that is out is tried and charged again.
        """
        if examination.is_forecast:
            raise InputError("A forecast has not seen the sealed families, and cannot be recorded.")
        report, key = self.judge(examination, retrial=retrial), examination.key
        is_accepted = key in self.ledger.accepted
        if retrial and is_accepted:
            raise InputError(f"The {key} is accepted already, so it needs no retrial.")
        if (report.entry or report.comparison) and revision != is_accepted:
            raise InputError(
                f"The {key} is not in the accepted set, so it cannot be revised."
                if revision
                else f"The {key} is accepted already. Record a change as a revision."
            )
        if report.entry is None:
            return report
        entry = replace(report.entry, author=author, commit=commit, pull_request=pull_request)
        stored = examination.values if entry.admits and self._stores_values else None
        self.ledger.append(entry, stored)
        return replace(report, entry=entry)

    def compare(self, examination: Examination) -> Comparison:
        """Whether new values of an accepted module keep the evidence of its stored ones."""
        if examination.key not in self.ledger.accepted:
            raise InputError(f"The {examination.key} is not in the accepted set.")
        return self._compare(self._test(examination))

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
        entries = {key: entry for key, entry in self.ledger.accepted.items() if key != without}
        for entry in entries.values():
            if entry not in self._blocks_of:
                self._blocks_of[entry] = self.blocks(self._values_of(entry))
        return AcceptedSet(self.tracks, {key: self._blocks_of[e] for key, e in entries.items()})

    def _open_accepted(self, without: str | None = None) -> AcceptedSet:
        return self._accepted(without)

    def _open_blocks(self, values: Values) -> Blocks:
        return self.blocks(values)

    def _complete(
        self, report: Report, blocks: Blocks, rest: AcceptedSet, evidence: Evidence
    ) -> Report:
        """The report, with whatever follows the test on the open rows."""
        return report

    def _test(self, examination: Examination) -> Report:
        """Its test against the other accepted modules, whatever the ledger says of it."""
        if examination.reference != self.ledger.opening.reference:
            raise InputError(
                f"The values are for reference {examination.reference!r:.80}, but the ledger is "
                f"kept on {self.ledger.opening.reference!r}. Update, and run the check again."
            )
        blocks, rest = self._open_blocks(examination.values), self._open_accepted(examination.key)
        evidence = rest.test(blocks)
        report = Report(
            examination,
            "rejected",
            self._where(),
            evidence.p_value,
            tracks=track_results(blocks, rest, evidence),
            resembles=most_alike(blocks, rest.members),
        )
        return self._complete(report, blocks, rest, evidence).at_level(self.ledger.account.alpha)

    def _compare(self, report: Report) -> Comparison:
        key = report.examination.key
        return compare_blocks(
            self._open_accepted().members[key],
            self._open_blocks(report.examination.values),
            self._open_accepted(key),
            passes_trial=report.verdict == "accepted",
        )

    def _as_revision(self, report: Report) -> Report:
        # A baseline that is not the ledger's may lack the old text, and there is nothing to keep.
        if report.examination.key not in self._accepted().members:
            return report
        comparison = self._compare(report)
        return replace(
            report,
            verdict="accepted" if comparison.kept else "rejected",
            comparison=comparison,
            entry=self._revision(report) if comparison.kept else None,
        )

    def _revision(self, report: Report) -> LedgerEntry:
        examination = report.examination
        return LedgerEntry(
            "revision",
            examination.subject,
            examination.name,
            examination.digest,
            examination.reference,
            self.ledger.account.wealth,
            p_value=report.p_value,
            seconds=float(f"{examination.seconds:.3g}"),
            open_p=report.open_p,
            seed=examination.seed,
        )

    def _trial(self, report: Report, *, retrial: bool) -> LedgerEntry:
        account, passed = self.ledger.account, report.verdict == "accepted"
        return replace(
            self._revision(report),
            kind="trial",
            verdict="accepted" if passed else "rejected",
            alpha=report.alpha if report.is_tested else None,
            wealth=(account.after(passed) if report.is_tested else account).wealth,
            retrial=retrial or None,
        )

    def _where(self) -> str:
        return f"{self.ledger.label}, {self.ledger.account.n_trials} trials"


def require_fit(values: Values, tracks: Mapping[str, Targets]) -> None:
    """Raise unless each output has one value for each row of a known track."""
    for track, columns in values.items():
        if track not in tracks:
            raise InputError(f"There are values for the unknown track {track!r:.80}.")
        if any(column.shape != (tracks[track].n_rows,) for column in columns.values()):
            raise InputError(f"The {track} track needs {tracks[track].n_rows} values an output.")


def to_blocks(values: Values, tracks: Mapping[str, Targets]) -> dict[str, Matrix]:
    """A block for each track on which there are values. They must fit the track."""
    require_fit(values, tracks)
    return {
        track: tracks[track].block(np.column_stack(list(columns.values())))
        for track, columns in values.items()
        if columns
    }


def most_alike(blocks: Blocks, others: Mapping[str, Blocks]) -> dict[str, float]:
    """The few of `others` that follow the blocks most closely on some track, closest first."""
    pairs = [
        pair
        for track, block in blocks.items()
        for pair in resemblance(
            block, {key: on[track] for key, on in others.items() if track in on}
        ).items()
    ]
    strongest = dict(sorted(pairs, key=lambda pair: pair[1]))
    return dict(sorted(strongest.items(), key=lambda pair: -pair[1])[:N_RESEMBLANCES])


def _paid_level(history: list[LedgerEntry]) -> float | None:
    return next((entry.alpha for entry in reversed(history) if entry.alpha), None)
