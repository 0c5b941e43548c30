"""A feature project's Python package, installed or in a checkout: its table and its features."""

import ast
import hashlib
import sys
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.base import clone

from metafeatures.errors import InputError
from metafeatures.features import Feature, FeaturePipeline, as_feature, is_feature
from metafeatures.files import ReadOptions, TableFile, read_table
from metafeatures.files.read import GUESS_ALL

from ..checks.source import Source
from ..github.clone import Clone
from ..trials.ledger import Ledger
from ..trials.standing import members
from .problem import Problem
from .table import Description, sha256_of

SUBJECT = "feature"
DESCRIPTION = "data/table.json"


class NoBalletError(InputError):
    """A feature is written for Ballet, which is not installed."""

    seen = "It imports ballet, which comes with the 'ballet' extra, on Python 3.11."
    remedy = (
        "Depend on metafeatures[ballet] in the project's pyproject.toml, and install the project "
        "again. Or import Feature from metafeatures."
    )

    def __str__(self) -> str:
        return f"{self.seen} {self.remedy}"


class FeaturePackage:
    """What a project offers its users. `folder` holds `data/`, `features/` and the ledger."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.resolve()
        self.ledger_path = folder / "ledger.jsonl"
        self.description = Description.read(folder / DESCRIPTION)

    @cached_property
    def table_path(self) -> Path:
        """The table's file. One that is kept elsewhere is fetched, and checked by its digest."""
        return self.description.locate(self.folder / "data")

    @cached_property
    def table(self) -> TableFile:
        """The training table, with its target."""
        return read_table(self.table_path, self.description.read_options())

    def digest(self) -> str:
        """The identity of the table, and of how it is understood."""
        content = self.description.sha256 or sha256_of(self.table_path)
        anywhere = replace(self.description, location=None, sha256=None)
        return hashlib.sha256((content + anywhere.to_json()).encode()).hexdigest()[:12]

    def problem(self, max_rows: int | None = None, group: str | None = None) -> Problem:
        """The rows that have a target."""
        target, task = self.description.target, self.description.task
        return Problem.of(self.table.frame, target, task, max_rows, group)

    def load_data(self) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
        """The training rows and their targets."""
        problem = self.problem()
        return problem.X.copy(), problem.y.copy()

    def paths(self) -> dict[str, Path]:
        """Each feature's file, by name."""
        return {path.stem: path for path in sorted(self.folder.glob("features/[!_.]*.py"))}

    def members(self, ledger: Ledger | None = None) -> list[str]:
        """The features that make up the pipeline. A draft is in only once the ledger accepts it."""
        ledger = ledger or Ledger(self.ledger_path)
        drafts = self._uncommitted() - set(ledger.names(SUBJECT))
        names = members(self.paths(), SUBJECT, ledger)
        return [name for name in names if name not in drafts]

    def _uncommitted(self) -> set[str]:
        """In a checkout, the features that its last commit lacks."""
        root = self.folder.parents[1]
        if self.folder.parent.name != "src" or not (root / ".git").exists():
            return set()
        folder = f"HEAD:src/{self.folder.name}/features"
        return self.paths().keys() - {Path(file).stem for file in Clone(root).paths(folder)}

    def pipeline(self) -> FeaturePipeline:
        """The accepted features, as an unfitted scikit-learn transformer."""
        paths = self.paths()
        return FeaturePipeline([load_feature(paths[name]) for name in self.members()])

    def read(self, path: str | PathLike[str], options: ReadOptions = GUESS_ALL) -> pd.DataFrame:
        """A file of new rows, whose columns get the types that they have in the training table."""
        # New rows' targets are not known yet, so anything may stand in their place.
        options = replace(options, drop=(*options.drop, self.description.target))
        return read_table(path, options, like=self.table).frame

    def transform(self, rows: pd.DataFrame | str | PathLike[str]) -> pd.DataFrame:
        """The features of new rows, or of a file of them, after a fit on the training table."""
        frame = rows if isinstance(rows, pd.DataFrame) else self.read(rows)
        problem = self.problem()
        values: pd.DataFrame = self.pipeline().fit(problem.X, problem.y).transform(frame)
        return values


def features_in(source: Source) -> dict[str, Any]:
    """Run a file, and return the features that it defines, by variable."""
    try:
        members = vars(source.execute())
    except ModuleNotFoundError as error:
        if error.name == "ballet":
            raise NoBalletError from None
        raise
    finally:
        # What cannot be imported is pickled by value, so a fitted pipeline needs no file.
        sys.modules.pop(source.module, None)
    variables = {id(value): name for name, value in members.items() if is_feature(value)}
    return {name: members[name] for name in variables.values()}


def load_feature(path: Path) -> Feature:
    """The one feature of a file, named as the file and described by its docstring."""
    try:
        source = Source.read(path)
        found = list(features_in(source).values())
    except Exception as error:
        raise InputError(f"Cannot load {path}: {type(error).__name__}: {error}") from error
    if len(found) != 1:
        raise InputError(f"{path} defines {len(found)} features, not one.")
    feature: Feature = clone(as_feature(found[0]))
    feature.name = path.stem
    feature.description = feature.description or ast.get_docstring(source.parse())
    return feature
