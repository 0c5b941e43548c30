"""The page that shows where one dataset stands among the reference datasets."""

import math
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.batch.sources import Source
from metafeatures.batch.writers import account
from metafeatures.catalogue import load_measure
from metafeatures.dataset import Task
from metafeatures.extraction.single import extract, output_names
from metafeatures.metadataset import MetaDataset, load_track
from metafeatures.metadataset.similarity import Neighbourhood, Placement
from metafeatures.reports.plots import Axis, Plot, histogram
from metafeatures.reports.rendering import render
from metafeatures.reports.traits import TOPICS, Trait

N_SIMILAR = 6
N_FINDINGS = 6
NOTABLE, RARE = 0.15, 0.05  # Shares of the reference in either tail.


@dataclass(frozen=True)
class Standing:
    """The table's value of one trait, beside the reference's."""

    trait: Trait
    value: float
    percentile: float
    known: "pd.Series[float]"
    reason: str

    @property
    def tail(self) -> float:
        """The share of the reference that lies further out on the same side."""
        return min(self.percentile, 1 - self.percentile)

    @property
    def band(self) -> str:
        if math.isnan(self.percentile):
            return "undefined"
        side = "low" if self.percentile < 0.5 else "high"
        return "typical" if self.tail > NOTABLE else side if self.tail > RARE else f"very {side}"

    @property
    def finding(self) -> str:
        return self.trait.low if self.percentile < 0.5 else self.trait.high

    @property
    def plot(self) -> Plot | None:
        description = f"{self.trait.title} in the reference datasets; this table is {self.band}"
        return histogram(description, self.known, self.value, self.trait.show)


class Similar(NamedTuple):
    """A reference dataset near the table."""

    name: str
    distance: float
    target: str
    values: "pd.Series[float]"
    scores: "pd.Series[float] | None"


def report_page(source: Source) -> bytes:
    """Read a table, measure it, and render its report."""
    data, table, notes = source.load()
    tracks = _tracks(data.task)
    known = pd.concat([track.values for track in tracks.values()])
    once = ~known.index.duplicated()  # A table may be in both tracks.
    known = known[once].dropna(axis=1, how="all")
    families = pd.concat([track.families for track in tracks.values()])[once]

    traits = [
        t for topic in TOPICS.values() for t in topic if _comparable(t.output, data.task, known)
    ]
    curated = [name for name in output_names() if _comparable(name, data.task, known)]
    telling = [trait.output for trait in traits]
    space = Neighbourhood(known[telling], families)
    values = extract(data.sample, measures=telling + curated)
    placed = space.place(values)
    percentiles = Neighbourhood(known[list(values.index)]).percentiles(values)
    reasons = values.attrs["reasons"]

    standings = {
        trait: Standing(trait, values[name], percentiles[name], known[name], reasons.get(name, ""))
        for trait, name in zip(traits, telling, strict=True)
    }
    findings = sorted((s for s in standings.values() if s.tail <= NOTABLE), key=lambda s: s.tail)
    if data.is_sampled:  # The sample's size is no finding about the table.
        findings = [each for each in findings if each.trait.output != "nr_inst"]
    similar = [
        _similar(str(name), distance, tracks, data.task)
        for name, distance in placed.nearest[:N_SIMILAR].items()
    ]
    return render(
        "report.html",
        name=source.name,
        table=table,
        account=account({"table": table, "notes": notes}),
        n_known=len(known),
        most_rows=known["nr_inst"].max(),
        version=version("metafeatures"),
        placed=placed,
        findings=findings[:N_FINDINGS],
        topics={
            title: [standings[trait] for trait in topic if trait in standings]
            for title, topic in TOPICS.items()
        },
        map=_map(space, placed, traits),
        similar=similar,
        usual_distance=np.sqrt(2 * space.positions.var(axis=0).sum() / len(traits)),
        curated=[_curated_row(name, values, percentiles, known) for name in curated],
    )


def _tracks(task: Task) -> dict[str, MetaDataset]:
    """The track of this task. A table without a target is compared with both."""
    names = ("classification", "regression") if task == "unsupervised" else (task,)
    return {name: load_track(name) for name in names}


def _comparable(output: str, task: Task, known: pd.DataFrame) -> bool:
    return output in known and task in load_measure(output.partition(".")[0]).tasks


def _similar(name: str, distance: float, tracks: dict[str, MetaDataset], task: Task) -> Similar:
    track = next(track for track in tracks.values() if name in track.tasks.index)
    scores = None if task == "unsupervised" else track.scores.T[name].sort_values(ascending=False)
    target = track.tasks.T[name].get("target", "")
    return Similar(name, distance, target, track.values.T[name], scores)


def _curated_row(
    name: str, values: "pd.Series[float]", percentiles: "pd.Series[float]", known: pd.DataFrame
) -> dict[str, Any]:
    return {
        "name": name,
        "headline": load_measure(name.partition(".")[0]).headline.replace("`", ""),
        "value": values[name],
        "reason": values.attrs["reasons"].get(name, ""),
        "median": known[name].median(),
        "percentile": percentiles[name],
    }


def _map(space: Neighbourhood, placed: Placement, traits: list[Trait]) -> tuple[Plot, float]:
    """The first two principal components, and the share of the variation that they show."""
    centre = space.positions.mean(axis=0)
    centred = space.positions - centre
    variances, directions = np.linalg.eigh(centred.T @ centred)
    directions, labels = directions[:, :-3:-1].copy(), []
    for direction in directions.T:
        loadings = direction[: len(traits)]
        leading = np.argsort(-np.abs(loadings))[:2]
        direction *= np.sign(loadings[leading[0]]) or 1
        words = [traits[i].high if loadings[i] > 0 else traits[i].low for i in leading]
        labels.append("; ".join(words).capitalize())
    points, own = centred @ directions, (placed.position - centre) @ directions
    x, y = map(Axis.around, np.vstack([points, own]).T, labels, [None, None])
    plot = Plot("A map of the reference datasets, with this table and those most like it", x, y)
    where = dict(zip(space.values.index, points, strict=True))
    for name, (across, up) in where.items():
        plot.add_dot(across, up, "faint", name)
    for rank, name in reversed(list(enumerate(placed.nearest.index[:N_SIMILAR], 1))):
        plot.add_dot(where[name][0], where[name][1], "near", name, str(rank))
    plot.add_dot(own[0], own[1], "own", "This table")
    return plot, variances[-2:].sum() / (variances.sum() or 1)
