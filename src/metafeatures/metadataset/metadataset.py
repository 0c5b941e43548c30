"""The meta-dataset, and its form on disk: a folder of CSV files and one JSON file."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from metafeatures.dataset import Task
from metafeatures.errors import InputError, require_format

FORMAT_VERSION = 2


@dataclass(frozen=True)
class MeasureColumns:
    """A measure's columns in ``values``, the version that made them, and its CPU seconds."""

    outputs: list[str]
    version: str = ""
    seconds: float = 0.0


@dataclass(frozen=True, eq=False)
class MetaDataset:
    """How well each learner did on each task, and each task's meta-features.

    ``tasks`` has a row for each task, indexed by name, with its ``family`` and whether it is held
    out for ``audit``. ``repeat_scores`` has a column for each learner and is indexed by task and
    repeat of the cross-validation. ``values`` has the rows of ``tasks`` and a column for each
    output of ``measures``, and of the ``features`` that a user brought. A missing run is NaN.
    ``task`` is ``"mixed"`` if the tables are of several types, or if their type is unknown.
    """

    task: Task | Literal["mixed"]
    metric: str
    tasks: pd.DataFrame
    repeat_scores: pd.DataFrame
    values: pd.DataFrame
    measures: Mapping[str, MeasureColumns] = field(default_factory=dict)
    features: Mapping[str, list[str]] = field(default_factory=dict)
    minimize: bool = False

    @classmethod
    def from_scores(
        cls,
        task: Task | Literal["mixed"],
        scores: pd.DataFrame,
        *,
        metric: str = "score",
        families: Mapping[str, str] | None = None,
        audit: Mapping[str, bool] | None = None,
    ) -> Self:
        """A meta-dataset without values, from scores indexed by task, or by task and repeat.

        By default each task is its own family, and none is held out.
        """
        if scores.index.nlevels == 1:
            scores = scores.assign(repeat=0).set_index("repeat", append=True)
        scores = scores.rename_axis(["task", "repeat"])
        names = scores.index.unique("task")
        columns = {
            "family": [(families or {}).get(name, name) for name in names],
            "audit": [bool((audit or {}).get(name)) for name in names],
        }
        return cls(task, metric, pd.DataFrame(columns, names), scores, pd.DataFrame(index=names))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Tasks x learners: the mean over the repeats. Higher is better, unless ``minimize``."""
        return self.repeat_scores.groupby(level="task").mean().loc[self.tasks.index]

    @cached_property
    def regrets(self) -> pd.DataFrame:
        """Tasks x learners: how far each score falls short of the best on its task."""
        costs = self.scores if self.minimize else -self.scores
        return costs.sub(costs.min(axis=1), axis=0)

    @cached_property
    def best(self) -> "pd.Series[Any]":
        """Each task's best learner. A tie goes to the one that is better over all tasks."""
        return self.regrets[self.regrets.mean().sort_values(kind="stable").index].idxmin(axis=1)

    @property
    def families(self) -> "pd.Series[str]":
        """Each task's source. A family's tasks are not independent, so hold them out together."""
        return self.tasks["family"]

    @property
    def audit(self) -> "pd.Series[bool]":
        """Whether each task is in the audit split, on which nothing may be chosen."""
        return self.tasks["audit"]

    @property
    def seconds(self) -> "pd.Series[float]":
        """Each measure's CPU seconds on the median task, shared work included."""
        return pd.Series({name: m.seconds for name, m in self.measures.items()}, dtype=float)

    def subset(self, rows: Any) -> Self:
        """The tasks picked by a mask or by name, as in ``meta.subset(~meta.audit)``."""
        tasks = self.tasks.loc[rows]
        kept = self.repeat_scores.index.isin(tasks.index, level="task")
        values = self.values.loc[tasks.index]
        return replace(self, tasks=tasks, repeat_scores=self.repeat_scores[kept], values=values)

    def with_measures(self, measures: Mapping[str, MeasureColumns]) -> Self:
        """Only the columns of these measures, in the order of their names, and of the features."""
        ordered = dict(sorted(measures.items()))
        outputs = [output for columns in ordered.values() for output in columns.outputs]
        outputs += [output for columns in self.features.values() for output in columns]
        return replace(self, values=self.values[outputs], measures=ordered)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the meta-dataset into ``folder``, with numbers to 12 significant digits."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        measures = {name: asdict(columns) for name, columns in self.measures.items()}
        about: dict[str, Any] = {"format": FORMAT_VERSION, "task": self.task, "metric": self.metric}
        about |= {"minimize": self.minimize, "features": self.features}
        tables = {"tasks": self.tasks, "scores": self.repeat_scores, "values": self.values}
        files = {
            f"{name}.csv": table.to_csv(float_format="%.12g", lineterminator="\n")
            for name, table in tables.items()
        }
        files["about.json"] = json.dumps({**about, "measures": measures}, indent=1) + "\n"
        for name, text in files.items():
            partial = Path(folder, f"{name}.partial")
            partial.write_bytes(text.encode())
            partial.replace(Path(folder, name))

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Read what ``save`` wrote."""
        try:
            about = json.loads(Path(folder, "about.json").read_bytes())
            if about["format"] == 1:
                about |= {"format": 2, "minimize": False, "features": {}}
            require_format(about["format"], FORMAT_VERSION)
            tasks = _read(Path(folder, "tasks.csv"), "task")
            scores = _read(Path(folder, "scores.csv"), "task", "repeat").astype(float)
            values = _read(Path(folder, "values.csv"), "task").astype(float).loc[tasks.index]
            measures = {name: MeasureColumns(**m) for name, m in about["measures"].items()}
            own = {key: about[key] for key in ("features", "minimize")}
            return cls(about["task"], about["metric"], tasks, scores, values, measures, **own)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"Cannot read a meta-dataset from {folder}: {error}.") from error


def _read(path: Path, *index: str) -> pd.DataFrame:
    # Names such as "007" and "NA" stay text, and an algorithm may itself be called "task".
    header = pd.read_csv(path, header=None, nrows=1, dtype=str, na_filter=False).iloc[0].tolist()
    text = {0: str, 1: str} if path.name == "tasks.csv" else {0: str}
    table = pd.read_csv(
        path, header=0, names=range(len(header)), dtype=text, keep_default_na=False, na_values=[""]
    )
    table = table.set_index(list(range(len(index))))
    return table.rename_axis(list(index)).set_axis(pd.Index(header)[len(index) :], axis=1)
