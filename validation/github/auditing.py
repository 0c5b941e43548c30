"""Is what a checkout holds what the ledger accepted?"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..project import Project, modules
from ..trials.examination import Check
from ..trials.ledger import Ledger, values_folder
from .branch import BRANCH, LEDGER, audited_file, fetched_tip
from .change import COMPANIONS, key_of
from .clone import Clone
from .fixes import movements_from_stored

CURATED_LISTS = "src/metafeatures/data/curated/"


class Finding(NamedTuple):
    """A failed check, and the file that it is about."""

    path: Path
    check: Check


def audit_records(project: Project, ledger: Ledger) -> Iterator[Finding]:
    """The findings that need no module to be run."""
    # A module of the founding stream stays in the catalogue whatever its verdict was.
    known = {entry.key for entry in ledger.entries if entry.pull_request is None}
    known |= {f"summary {name}" for name in (*ledger.opening.summaries, *ledger.opening.shelved)}
    for key, path in modules(project).items():
        if key not in known and key not in ledger.accepted:
            message = "It is merged without an acceptance.\nRevert it, or record its trial."
            yield Finding(path, Check("accepted", False, message))
    for entry in Ledger(project.ledger_path).entries:
        if entry.kind == "trial" and not ledger.history(entry.key, entry.digest):
            message = f"The {BRANCH} branch lacks the trial of the {entry.key}.\nRecord it there."
            yield Finding(project.ledger_path, Check("snapshot", False, message))
    if found := fetched_tip(project):
        clone, tip = found
        counts = clone.git(
            "log", "--format=", "--numstat", "--no-renames", tip, "--", f"*/{LEDGER}"
        )
        if any(line.split()[1] != "0" for line in counts.splitlines() if line):
            message = f"A commit on the {BRANCH} branch changes or removes a line."
            yield Finding(project.ledger_path, Check("append_only", False, message))


def to_reproduce(project: Project, ledger: Ledger, since: str | None) -> dict[str, Path]:
    """The accepted modules whose values may have changed since a commit. Without one, all.

    That commit may have failed its own audit, so all since the last one that passed counts too.
    """
    accepted = {key: path for key, path in modules(project).items() if key in ledger.accepted}
    if not (since and audited_file(ledger).is_file()):
        return accepted
    clone, starts = Clone(project.root), (since, audited_file(ledger).read_text().strip())
    if not all(clone.find(f"{start}^{{commit}}") for start in starts):
        return accepted
    paths = [edit.path for start in starts for edit in clone.edits(start, "HEAD")]
    return affected(project, paths, accepted, ledger)


def affected(
    project: Project, changed: Iterable[str], merged: Mapping[str, Path], ledger: Ledger
) -> dict[str, Path]:
    """The accepted ones among the `merged` modules whose values a change to files could move."""
    committed = project.ledger_path.relative_to(project.root)
    records = (committed.as_posix(), f"{values_folder(committed).as_posix()}/", CURATED_LISTS)
    keys = {
        key_of(project, path)
        for path in changed
        if not (COMPANIONS.fullmatch(path) or path.startswith(records))
    }
    # Any other file may be one that they all depend on, and so may a summary.
    is_shared = any(key is None or key.startswith("summary ") for key in keys)
    return {
        key: path
        for key, path in merged.items()
        if key in ledger.accepted and (is_shared or key in keys)
    }


def audit_values(project: Project, ledger: Ledger, paths: Mapping[str, Path]) -> Iterator[Finding]:
    """Run modules again. Their text may have changed, so long as their values have not."""
    for key, path in paths.items():
        examination = project.examine(path, ledger, seed=ledger.accepted[key].seed)
        if not examination.conforms:
            yield from (Finding(path, check) for check in examination.checks if not check.passed)
        elif moved := movements_from_stored(project, ledger, examination):
            message = (
                f"{sum(each.n_moved for each in moved):,} of its values differ from the ledger's, "
                f"as in {moved[0].output}.\nUndo the change or, if the new values are right, raise "
                "the module's version, which makes it a fix."
            )
            yield Finding(path, Check("reproduces", False, message))
