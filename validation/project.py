"""A repository that takes contributions: this catalogue, or a team's feature project."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Protocol

from .checks.runner import MEMORY_LIMIT, TIME_LIMIT
from .trials.examination import Examination, Values
from .trials.judge import Judge
from .trials.ledger import Ledger

SETTINGS = "metafeatures.toml"


class Project(Protocol):
    """All that the gate's commands and workflows need to know of a repository."""

    @property
    def root(self) -> Path:
        """The top folder, which is also that of its git repository, if it has one."""

    @property
    def in_checkout(self) -> bool:
        """Whether `root` holds the project. If not, the installed package stands in for it."""

    @property
    def patterns(self) -> Mapping[str, str]:
        """For each subject, the glob that its modules match, such as `src/summaries/*.py`."""

    @property
    def ledger_path(self) -> Path:
        """The ledger that is committed with the code, from which the `ledger` branch starts."""

    @property
    def examination_limit(self) -> int:
        """The most bytes that an honest examination takes as JSON. The judge refuses more."""

    @property
    def has_sealed_tables(self) -> bool:
        """Whether a trial sees views that a forecast does not, and so needs a seed."""

    def draft(self, name: str, *, group: str | None, summary: bool) -> tuple[Path, str]:
        """Where `new` puts a module of this name, and its text. It writes nothing."""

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
        """Run a file's checks and compute its values, in child processes.

        A `seed` gives fresh views of the sealed tables, and a `forecast` leaves those tables out.
        """

    def readable(self, values: Values) -> Values:
        """An examination's values as the module gave them, should they be stored encrypted."""

    def open_judge(self, ledger: Ledger) -> Judge:
        """The judge on this ledger. It holds a write token, so it must run no contribution."""

    def found(self, path: Path) -> Ledger:
        """Write a new ledger at `path`, on which every merged module has a trial."""


def settings_folder(start: Path) -> Path | None:
    """The top folder of the feature project at or above `start`, if there is one."""
    return next((each for each in (start, *start.parents) if (each / SETTINGS).is_file()), None)


def subject_of(project: Project, path: str) -> str | None:
    """What a path from the root holds, such as `measure`, or None if it is no contribution."""
    file = PurePosixPath(path)
    for subject, pattern in project.patterns.items():
        if len(file.parts) == len(PurePosixPath(pattern).parts) and file.match(pattern):
            return subject if file.name != "__init__.py" else None
    return None


def modules(project: Project, root: Path | None = None) -> dict[str, Path]:
    """The contributions in the project's folder, or a copy of it, by their keys on the ledger."""
    return {
        f"{subject} {path.stem}": path
        for subject, pattern in project.patterns.items()
        for path in sorted((root or project.root).glob(pattern))
        if not path.name.startswith(("_", "."))
    }
