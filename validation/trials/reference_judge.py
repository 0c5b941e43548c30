"""The judge of measures and summaries, whose reference has sealed families."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from metafeatures.metadataset import MetaDataset
from metafeatures.selection.accepted import AcceptedSet, Blocks, Evidence
from metafeatures.selection.sealed import FIRST_STAGE, SealedTest, Split
from metafeatures.selection.targets import Targets

from .examination import Values, open_values
from .guidance import find_help
from .judge import Judge, most_alike, require_fit, to_blocks
from .ledger import Ledger, LedgerEntry
from .report import CLOSE_RESEMBLANCE, Report


class ReferenceJudge(Judge):
    """Forecasts and feedback come from the open families, and a trial's p-value from the sealed."""

    is_sealed = True

    def __init__(
        self,
        tracks: Mapping[str, Targets],
        ledger: Ledger,
        splits: Mapping[str, Split],
        open_tracks: Mapping[str, MetaDataset],
        stored_on_open: Callable[[str], Values],
    ) -> None:
        super().__init__(tracks, ledger)
        self.splits, self.open_tracks = splits, open_tracks
        self._stored_on_open = stored_on_open
        self._open_targets = {track: split.open_targets for track, split in splits.items()}
        self._open_blocks_of: dict[LedgerEntry, Blocks] = {}
        self._stored_blocks: dict[str, Blocks] = {}

    def on_open(self, values: Values) -> Values:
        """The values of the open tasks alone."""
        require_fit(values, self.tracks)
        return open_values(values, {track: split.is_sealed for track, split in self.splits.items()})

    def _open_blocks(self, values: Values) -> Blocks:
        return to_blocks(self.on_open(values), self._open_targets)

    def _open_accepted(self, without: str | None = None) -> AcceptedSet:
        entries = {key: entry for key, entry in self.ledger.accepted.items() if key != without}
        for entry in entries.values():
            if entry not in self._open_blocks_of:
                self._open_blocks_of[entry] = self._open_blocks(self._values_of(entry))
        members = {key: self._open_blocks_of[entry] for key, entry in entries.items()}
        return AcceptedSet(self._open_targets, members)

    def _complete(
        self, report: Report, blocks: Blocks, rest: AcceptedSet, evidence: Evidence
    ) -> Report:
        examination = report.examination
        helps = {
            track: find_help(
                self.open_tracks[track],
                rest.baseline(track),
                blocks[track],
                list(examination.values[track]),
            )
            for track, test in evidence.tracks.items()
            if test.p_value <= FIRST_STAGE
        }
        alike = most_alike(blocks, self._uncurated(examination.key))
        report = replace(
            report,
            helps={track: help for track, help in helps.items() if help},
            near_copies={key: value for key, value in alike.items() if value >= CLOSE_RESEMBLANCE},
        )
        if examination.is_forecast:
            return report
        sealed = SealedTest(self._accepted(examination.key), self.splits)
        trial = sealed.trial(self.blocks(examination.values), evidence)
        return replace(report, open_p=trial.open_p, p_value=trial.p_value)

    def _uncurated(self, without: str) -> dict[str, Blocks]:
        """The measures that had a trial and are out, if the reference stores their values."""
        names = {
            entry.key: entry.name
            for entry in self.ledger.entries
            if (entry.subject, entry.kind) == ("measure", "trial")
            and entry.key != without
            and entry.key not in self.ledger.accepted
        }
        for key, name in names.items():
            if key not in self._stored_blocks:
                self._stored_blocks[key] = to_blocks(self._stored_on_open(name), self._open_targets)
        return {key: self._stored_blocks[key] for key in names}
