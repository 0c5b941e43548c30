"""A team's repository of features for one table, as the gate's commands and workflows see it."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from metafeatures.errors import InputError, require_format

from ..checks.runner import MEMORY_LIMIT, TIME_LIMIT, child_pair
from ..checks.source import Source
from ..project import SETTINGS, settings_folder
from ..trials.examination import Examination, Values, is_name
from ..trials.judge import Judge
from ..trials.ledger import Ledger, Opening, replacing_ledger
from .examine import Candidate
from .package import SUBJECT, FeaturePackage
from .privacy import DecryptingJudge, ValueCipher, without_cells
from .problem import Problem
from .properties import MAX_COLUMNS

FORMAT = 2
"""Format 1 has no `group`."""
MAX_ROWS = 20_000
BYTES_PER_VALUE = 29  # As JSON, encrypted or not.

DRAFT = '''\
"""Say here what the feature is, and why it should help."""

from sklearn.{module} import {estimator}

from metafeatures import Feature

# Put your own columns and transformer here: None, a function, a scikit-learn transformer, a pair
# (columns, transformer), or a list of these. It must give a finite number for every row.
feature = Feature({column!r}, {transformer})
'''


@dataclass(frozen=True)
class Settings:
    """The project's settings file. `max_rows` is 0 if the test is to use every row."""

    package: str
    max_rows: int = MAX_ROWS
    imports: tuple[str, ...] = ()
    group: str | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read and check the file."""
        try:
            fields = tomllib.loads(path.read_text(encoding="utf-8"))
            if (found := fields.pop("format", None)) != 1:
                require_format(found, FORMAT)
            settings = cls(**fields)
            if not is_name(settings.package):
                raise ValueError("package must be a lower-case Python name")
            if type(settings.max_rows) is not int or settings.max_rows < 0:
                raise ValueError("max_rows must be a number of rows, or 0 for all")
            if isinstance(settings.imports, str) or not all(map(str.strip, settings.imports)):
                raise ValueError("imports must be a list of module names")
            if not isinstance(settings.group, str | None):
                raise ValueError("group must be a column's name")
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot use {path}: {error}") from error
        return settings


class FeatureProject:
    """The project whose settings are in the folder `root`."""

    in_checkout = True
    has_sealed_tables = False

    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = Settings.read(root / SETTINGS)
        self.package = FeaturePackage(root / "src" / self.settings.package)
        self.patterns = {SUBJECT: f"src/{self.settings.package}/features/*.py"}
        self.ledger_path = self.package.ledger_path

    @classmethod
    def find(cls, start: str | os.PathLike[str] = ".") -> Self:
        """The feature project at or above a folder."""
        if not (root := settings_folder(Path(start).resolve())):
            raise InputError(
                f"{Path(start).resolve()} is in no feature project: there is no {SETTINGS} in it "
                "or above it. Start one with `metafeatures init`."
            )
        return cls(root)

    @cached_property
    def problem(self) -> Problem:
        """The table, and the rows on which features are tested."""
        return self.package.problem(self.settings.max_rows or None, self.settings.group)

    @cached_property
    def reference(self) -> str:
        """The version of all that a trial depends on, but for the ledger."""
        version = f"{self.package.digest()}-{self.settings.max_rows or 'all'}"
        if (group := self.settings.group) is None:
            return version
        return f"{version}-{hashlib.sha256(group.encode()).hexdigest()[:6]}"

    @property
    def examination_limit(self) -> int:
        """The size of the widest feature's values, and room for its checks."""
        return len(self.problem.tested) * MAX_COLUMNS * BYTES_PER_VALUE + 1_000_000

    def draft(self, name: str, *, group: str | None, summary: bool) -> tuple[Path, str]:
        """A feature of the table's first numeric column, or else of its first column."""
        if group or summary:
            raise InputError("A feature project has no groups and no summaries.")
        X = self.problem.X
        if numeric := [column for column in X.columns if X[column].dtype.kind in "iuf"]:
            column, module, transformer = numeric[0], "impute", 'SimpleImputer(strategy="median")'
        else:
            column, module = X.columns[0], "preprocessing"
            transformer = 'OneHotEncoder(handle_unknown="ignore", max_categories=20)'
        estimator = transformer.partition("(")[0]
        text = DRAFT.format(
            column=column, module=module, estimator=estimator, transformer=transformer
        )
        return Path(os.path.relpath(self.package.folder / "features" / f"{name}.py")), text

    def examine(
        self,
        path: Path,
        ledger: Ledger,
        *,
        time_limit: float = TIME_LIMIT,
        memory_limit: int = MEMORY_LIMIT,
        seed: int | None = None,
        forecast: bool = False,
    ) -> Examination:
        """Run a feature file's checks and compute its values. No part of the table is sealed."""
        source = Source.read(path)
        return self.examine_object(source, path.stem, source.digest, time_limit, memory_limit)

    def examine_object(
        self,
        contribution: Any,
        name: str,
        digest: str,
        time_limit: float = TIME_LIMIT,
        memory_limit: int = MEMORY_LIMIT,
    ) -> Examination:
        """The same for a `Source`, or for a feature that is in no file."""
        child, other_child = child_pair(time_limit, memory_limit)
        with child, other_child:
            run = Candidate(contribution, self.problem, child, other_child, self.settings.imports)
            checks = run.examine()
        values = run.values if all(check.passed for check in checks) else {}
        if self._cipher and values:
            values = self._cipher.encrypt(values)
        if self._cipher and os.environ.get("GITHUB_ACTIONS") == "true":
            checks = list(map(without_cells, checks))
        return Examination(SUBJECT, name, digest, self.reference, checks, values, run.seconds)

    def readable(self, values: Values) -> Values:
        """An examination's values as the feature gave them."""
        return self._cipher.decrypt(values) if self._cipher else values

    @cached_property
    def _cipher(self) -> ValueCipher | None:
        is_external = self.package.description.location is not None
        return ValueCipher(self.package.table_path) if is_external else None

    def open_judge(self, ledger: Ledger) -> Judge:
        """The judge of features. It reads the table, and runs none of them."""
        if ledger.opening.reference != self.reference:
            raise InputError(
                f"The table, max_rows or group has changed since {self.ledger_path} was opened. "
                "Restore it, or judge the features again with `metafeatures found --force`."
            )
        if self._cipher:
            return DecryptingJudge(self.problem.tracks(), ledger, self._cipher)
        return Judge(self.problem.tracks(), ledger)

    def found(self, path: Path) -> Ledger:
        """Write a new ledger at `path`, on which each feature has a trial: the accepted first."""
        earlier = Ledger(self.ledger_path).entries if self.ledger_path.exists() else []
        origins = {entry.name: entry for entry in earlier if entry.admits}
        paths = self.package.paths()
        with replacing_ledger(path, Opening(self.reference)) as draft:
            judge = self.open_judge(draft)
            for name in filter(paths.__contains__, dict.fromkeys([*origins, *paths])):
                examination = self.examine(paths[name], judge.ledger)
                for check in examination.checks:
                    if not check.passed:
                        raise InputError(f"{paths[name]}: {check.name}: {check.message}")
                judge.record(examination, author=origins[name].author if name in origins else None)
        return Ledger(path)
