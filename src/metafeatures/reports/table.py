"""The page about one table: what to try on it, what is in it, and where it stands."""

import math
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import pandas as pd

from metafeatures.advice.explanation import N_SHOWN
from metafeatures.advice.reference import reference_advisor
from metafeatures.batch.sources import Source
from metafeatures.catalogue import load_measure
from metafeatures.dataset import Dataset, Task, as_frame
from metafeatures.extraction.single import extract, output_names
from metafeatures.metadataset import load_track
from metafeatures.metadataset.similarity import Neighbourhood
from metafeatures.reports.columns import own_columns
from metafeatures.reports.plots import Plot, histogram
from metafeatures.reports.remarks import remarks
from metafeatures.reports.rendering import render
from metafeatures.reports.table_map import table_map
from metafeatures.reports.traits import LEARNERS, METRICS, TOPICS, Trait

NOTABLE, RARE = 0.15, 0.05  # Shares of the reference in either tail.


@dataclass(frozen=True)
class Standing:
    """The table's value of one output, beside the reference's."""

    trait: Trait
    value: float
    percentile: float
    known: "pd.Series[float]"
    reason: str

    @property
    def band(self) -> str:
        if math.isnan(self.percentile):
            return "undefined"
        tail = min(self.percentile, 1 - self.percentile)
        side = "low" if self.percentile < 0.5 else "high"
        return "typical" if tail > NOTABLE else side if tail > RARE else f"very {side}"

    @property
    def plot(self) -> Plot | None:
        description = f"{self.trait.title} in the reference datasets; this table is {self.band}"
        return histogram(description, self.known, self.value, self.trait.show)


def report_page(source: Source) -> bytes:
    """Read a table, measure it, and render its report."""
    untyped = source.read()
    data, table, notes = source.understand(untyped)
    known, families = _reference(data.task)
    topics = {
        title: [trait for trait in topic if _comparable(trait.output, data.task, known)]
        for title, topic in TOPICS.items()
    }
    curated = [_as_trait(name) for name in output_names() if _comparable(name, data.task, known)]
    traits = [trait for topic in (*topics.values(), curated) for trait in topic]
    outputs = list(dict.fromkeys(trait.output for trait in traits))
    values, space = extract(data, measures=outputs), Neighbourhood(known[outputs], families)
    percentiles = space.percentiles(values)

    def standing(trait: Trait) -> Standing:
        name, reasons = trait.output, values.attrs["reasons"]
        return Standing(trait, values[name], percentiles[name], known[name], reasons.get(name, ""))

    comparison = _placed(space, values) if data.task == "unsupervised" else _advised(data)
    frame, types = as_frame(untyped.X), source.settings.get("types") or {}
    columns = own_columns(frame, data, table["target"], types)
    return render(
        "report.html",
        name=source.name,
        table=table,
        n_rows=len(frame),
        notes=list(dict.fromkeys(notes + values.attrs["notes"])),
        columns=columns,
        remarks=remarks(columns, data),
        known=known,
        topics={title: list(map(standing, topic)) for title, topic in topics.items()},
        curated=list(map(standing, curated)),
        version=version("metafeatures"),
        **comparison,
    )


def _advised(data: Dataset) -> dict[str, Any]:
    """What `recommend` says, with its own nearest datasets on a map of its own measures."""
    advisor = reference_advisor(data)
    described = advisor.describe(data)
    ranking = advisor.rank(described)
    similar, position = ranking.attrs["similar"], advisor.space.place(described.values).position
    return {
        "ranking": ranking,
        "learners": LEARNERS,
        "metric": METRICS.get(ranking.attrs["metric"], ranking.attrs["metric"]),
        "advice_notes": [note for note in ranking.attrs["notes"] if note not in data.notes],
        "is_unlike_any": ranking.attrs["unlike_any"],
        "similar": similar,
        "map": table_map(advisor.space, position, [each["dataset"] for each in similar]),
    }


def _placed(space: Neighbourhood, values: "pd.Series[float]") -> dict[str, Any]:
    """Without a target there is no advice, and only the columns can be compared."""
    placed = space.place(values)
    nearest = placed.nearest.head(N_SHOWN)
    return {
        "is_unlike_any": placed.is_unlike_any,
        "similar": [{"dataset": name, "distance": distance} for name, distance in nearest.items()],
        "map": table_map(space, placed.position, list(nearest.index)),
    }


def _reference(task: Task) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """The values and families of this task's track. Without a target, those of both."""
    names = ("classification", "regression") if task == "unsupervised" else (task,)
    tracks = [load_track(name) for name in names]
    known = pd.concat([track.values for track in tracks])
    once = ~known.index.duplicated()  # A table may be in both tracks.
    return known[once].dropna(axis=1, how="all"), pd.concat([t.families for t in tracks])[once]


def _comparable(output: str, task: Task, known: pd.DataFrame) -> bool:
    return output in known and task in load_measure(output.partition(".")[0]).tasks


def _as_trait(output: str) -> Trait:
    return Trait(output, output, load_measure(output.partition(".")[0]).headline.replace("`", ""))
