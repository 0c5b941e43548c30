"""What the site says of each measure and summary."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from metafeatures import catalogue
from metafeatures.catalogue import Contribution, Measure
from metafeatures.catalogue.curated import Standing
from metafeatures.metadataset import MetaDataset
from metafeatures.reports.plots import Plot, histogram

from ..trials.examination import source_digest
from ..trials.ledger import Ledger, LedgerEntry
from ..trials.standing import standings
from .scripts import example_script, usage_script


@dataclass(frozen=True)
class Line:
    """A line of the ledger, with the number of the latest trial, counted from 1."""

    trial: int
    entry: LedgerEntry

    @property
    def outcome(self) -> str:
        return self.entry.outcome


def numbered_lines(ledger: Ledger) -> list[Line]:
    """Every line that bears on a module's standing, which a correction does not."""
    lines, trial = [], 0
    for entry in ledger.entries:
        trial += entry.kind == "trial"
        if entry.kind != "correction":
            lines.append(Line(trial, entry))
    return lines


@dataclass(frozen=True)
class Module:
    """A module of the catalogue. `lines` holds all that the ledger says under its name."""

    subject: str
    entry: catalogue.CatalogueEntry
    contribution: Contribution
    lines: list[Line]
    ledger: Ledger
    git_authors: Mapping[str, str]
    tracks: Mapping[str, MetaDataset]

    @property
    def key(self) -> str:
        return f"{self.subject} {self.entry.name}"

    @property
    def page(self) -> str:
        return f"{'measures' if self.subject == 'measure' else 'summaries'}/{self.entry.name}"

    @property
    def path(self) -> str:
        """Where it is in the repository."""
        return "/".join(["src", *self.entry.module.split(".")[1:]]) + ".py"

    @cached_property
    def source(self) -> str:
        return self.entry.path.read_text("utf-8")

    @property
    def usage(self) -> str:
        return usage_script(self.contribution)

    @cached_property
    def example(self) -> str:
        return example_script(self.contribution)

    @property
    def keywords(self) -> list[str]:
        """Both spellings of its words such as neighbour, so that a search finds either."""
        stems = re.findall(r"([a-z]{5,})ou?rs?\b", self.contribution.definition.lower())
        return sorted({stem + ending for stem in stems for ending in ("or", "our")})

    @cached_property
    def standing(self) -> Standing:
        standing = standings(self.ledger, self.subject).get(self.entry.name, Standing())
        return standing.of(self.entry.path)

    @property
    def status(self) -> str:
        return self.standing.status

    @cached_property
    def trial(self) -> Line | None:
        """The trial of this text, else the last acceptance. Others may have tried the same name."""
        digest = source_digest(self.entry.path.read_bytes())
        trials = [line for line in reversed(self.lines) if line.entry.kind == "trial"]
        own = [line for line in trials if line.entry.digest == digest]
        own += [line for line in trials if line.entry.admits]
        own += [line for line in trials if not line.entry.author]  # Founding, and edited since.
        return own[0] if own else None

    @property
    def author(self) -> str | None:
        return (self.trial and self.trial.entry.author) or self.git_authors.get(self.path)

    @property
    def seconds(self) -> float | None:
        """Its CPU time on a reference table, in the slower track."""
        stored = [track.measures[self.entry.name].seconds for track in self._measured.values()]
        return max(stored, default=self.trial.entry.seconds if self.trial else None)

    @property
    def distributions(self) -> Iterator[tuple[str, str, float, Plot]]:
        """For each track and output: both names, the share of tasks with a value, and a plot."""
        for name, track in self._measured.items():
            for output in track.measures[self.entry.name].outputs:
                values = track.values[output]
                if plot := histogram(f"{output} in the {name} track", values):
                    yield name, output, values.notna().mean(), plot

    @property
    def _measured(self) -> dict[str, MetaDataset]:
        if not isinstance(self.contribution, Measure):
            return {}
        return {name: t for name, t in self.tracks.items() if self.entry.name in t.measures}


def catalogue_modules(
    ledger: Ledger, git_authors: Mapping[str, str], tracks: Mapping[str, MetaDataset]
) -> list[Module]:
    """The measures, and then the summaries."""
    lines = defaultdict(list)
    for line in numbered_lines(ledger):
        lines[line.entry.subject, line.entry.name].append(line)
    kinds = (
        ("measure", catalogue.measure_entries(), catalogue.load_measure),
        ("summary", catalogue.summary_entries(), catalogue.load_summary),
    )
    return [
        Module(subject, entry, load(name), lines[subject, name], ledger, git_authors, tracks)
        for subject, entries, load in kinds
        for name, entry in entries.items()
    ]
