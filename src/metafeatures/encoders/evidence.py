"""What advice is learned from: the scores of encoders on real tables, beside their profiles."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.data import reference_folder
from metafeatures.encoders.names import ADVISED, ANY_LEARNER, FAMILIES

WHOLE_TABLE = "*"
KEYS = ["task", "column", "encoder", "learner", "repeat"]


def shipped_folder() -> Path:
    """The reference's encoders track."""
    return reference_folder() / "encoders"


class Examples(NamedTuple):
    """Tables or columns, as rows to learn from. Each table has a total weight of 1."""

    features: pd.DataFrame
    scores: Matrix
    """A column for each of ``ADVISED``."""
    weights: Vector
    sources: Integers
    """The family of tables, whose rows are held out and resampled together."""

    @property
    def regrets(self) -> Matrix:
        regrets: Matrix = self.scores.max(axis=1, keepdims=True) - self.scores
        return regrets

    def take(self, rows: Any) -> "Examples":
        return Examples(self.features[rows], *(part[rows] for part in self[1:]))


@dataclass(frozen=True, eq=False)
class Evidence:
    """``records`` has the scores by ``KEYS``; the others are indexed by task and column."""

    records: pd.DataFrame
    profiles: pd.DataFrame
    """Of the columns that had a turn, with each task's ``family``."""
    table_profiles: pd.DataFrame
    landmarks: pd.DataFrame

    def scores(self, learner: str, metric: str, repeat: int | None = None) -> pd.DataFrame:
        """(Task, column) x encoders, over all repeats or in one. A failure is NaN."""
        if learner == ANY_LEARNER:
            first, *others = (self.scores(each, metric, repeat) for each in FAMILIES)
            return sum(others, first) / len(FAMILIES)
        records = self._by_learner[learner]
        if repeat is not None:
            records = records[records["repeat"] == repeat]
        # The mean of a failure's minus infinity and a score is still a failure.
        means = records[metric].fillna(-np.inf).groupby([records[key] for key in KEYS[:3]]).mean()
        return means.unstack("encoder").where(np.isfinite)

    def examples(
        self, level: str, learner: str, metric: str, repeat: int | None = None
    ) -> Examples:
        """An encoder that failed gets the worst score of its row."""
        profiles = self.profiles if level == "column" else self.table_profiles
        scores = self.scores(learner, metric, repeat).loc[profiles.index, list(ADVISED)]
        tasks = pd.factorize(profiles.index.get_level_values("task"))[0]
        return Examples(
            profiles.drop(columns="family"),
            scores.T.fillna(scores.min(axis=1)).T.to_numpy(),
            1 / np.bincount(tasks)[tasks],
            pd.factorize(profiles["family"], sort=True)[0],
        )

    def save(self, folder: Path) -> None:
        packing: Any = {"method": "gzip", "mtime": 0}
        for name, file in _FILES.items():
            table = getattr(self, name)
            table.to_csv(
                folder / file,
                index=name != "records",
                float_format="%.6g",
                lineterminator="\n",
                compression=packing,
            )

    @classmethod
    def load(cls, folder: Path) -> Self:
        records, *others = (
            pd.read_csv(folder / file, dtype=_TEXT, keep_default_na=False, na_values=[""])
            for file in _FILES.values()
        )
        return cls(records, *(table.set_index(KEYS[:2]) for table in others))

    @cached_property
    def _by_learner(self) -> dict[Any, pd.DataFrame]:
        return dict(iter(self.records.groupby("learner")))


_FILES = {name: f"{name}.csv.gz" for name in ("records", "profiles", "table_profiles", "landmarks")}
_TEXT = dict.fromkeys(("task", "column", "family", "failure"), str)


@cache
def shipped_evidence() -> Evidence:
    return Evidence.load(shipped_folder())
