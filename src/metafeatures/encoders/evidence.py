"""What advice is learned from: the scores of encoders on real tables, beside their profiles."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from metafeatures.arrays import Integers, Matrix
from metafeatures.encoders.names import ADVISED, ANY_LEARNER, KINDS
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset

FOLD_SCORES, PROFILES = "fold_scores.csv.gz", "profiles.csv.gz"
KEYS = ["learner", "metric", "task", "fold"]


class Examples(NamedTuple):
    """Tables, as rows to learn from."""

    features: pd.DataFrame
    scores: Matrix
    """A column for each of ``ADVISED``."""
    families: Integers
    """A family's tables are held out and resampled together."""

    @property
    def regrets(self) -> Matrix:
        regrets: Matrix = self.scores.max(axis=1, keepdims=True) - self.scores
        return regrets

    def take(self, rows: Any) -> "Examples":
        return Examples(self.features[rows], self.scores[rows], self.families[rows])


@dataclass(frozen=True, eq=False)
class Evidence:
    """``fold_scores`` has a column for each encoder, by ``KEYS``. The others are by task."""

    fold_scores: pd.DataFrame
    profiles: pd.DataFrame
    families: "pd.Series[str]"
    """Of the tasks to learn from."""

    @classmethod
    def load(cls, folder: Path, track: MetaDataset) -> Self:
        """The evidence in a track's folder. Nothing is learned from its audit split."""
        scores, profiles = read_table(folder / FOLD_SCORES), read_table(folder / PROFILES)
        families = track.families[~track.audit]
        return cls(scores.set_index(KEYS).sort_index(), profiles.set_index("task"), families)

    def examples(self, learner: str, metric: str) -> Examples:
        """The tasks that have this metric."""
        by_fold = learner_scores(self.fold_scores, learner, metric)
        scores = by_fold.groupby("task")[list(ADVISED)].mean()
        scores = scores[scores.index.isin(self.families.index)]
        families = pd.factorize(self.families[scores.index], sort=True)[0]
        return Examples(self.profiles.loc[scores.index], scores.to_numpy(), families)


def learner_scores(fold_scores: pd.DataFrame, learner: str, metric: str) -> pd.DataFrame:
    """(Task, fold) x encoders, for one learner or as the mean over the four kinds."""
    learners, index = KINDS if learner == ANY_LEARNER else [learner], fold_scores.index
    rows = index.isin(learners, "learner") & index.isin([metric], "metric")
    return fold_scores[rows].groupby(["task", "fold"]).mean()


def write_table(path: Path, table: pd.DataFrame) -> None:
    packing: Any = {"method": "gzip", "mtime": 0}
    table.to_csv(path, float_format="%.6g", lineterminator="\n", compression=packing)


def read_table(path: Path) -> pd.DataFrame:
    if not path.exists():
        raise missing_from_reference(path)
    return pd.read_csv(path, dtype={"task": str}, keep_default_na=False, na_values=[""])


def missing_from_reference(path: Path) -> InputError:
    return InputError(
        f"The reference lacks {path}. Build it with 'metafeatures reference --track encoders', or "
        "unset METAFEATURES_REFERENCE to use the bundled one."
    )
