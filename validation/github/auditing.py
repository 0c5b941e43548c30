"""After a merge: is what the default branch holds what the ledger accepted?"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..project import Project, modules
from ..trials.examination import Check
from ..trials.ledger import Ledger
from .branch import BRANCH, LEDGER, fetched_tip
from .change import COMPANIONS, key_of
from .clone import Clone
from .examining import examine_file
from .fixes import movements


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
    """The accepted modules whose values may have changed since a commit. Without one, all."""
    accepted = {key: path for key, path in modules(project).items() if key in ledger.accepted}
    if not since or not (clone := Clone(project.root)).find(f"{since}^{{commit}}"):
        return accepted
    paths = [edit.path for edit in clone.edits(since, "HEAD")]
    keys = {key_of(project, path) for path in paths if not COMPANIONS.fullmatch(path)}
    # Any other file may be one that they all depend on.
    return {key: path for key, path in accepted.items() if key in keys or None in keys}


def audit_values(project: Project, ledger: Ledger, paths: Mapping[str, Path]) -> Iterator[Finding]:
    """Run modules again. Their text may have changed, so long as their values have not."""
    for key, path in paths.items():
        examination = examine_file(project, path, ledger)
        if not examination.conforms:
            yield from (Finding(path, check) for check in examination.checks if not check.passed)
            continue
        stored, fresh = ledger.values(ledger.accepted[key]), examination.values
        # Outputs come and go with the accepted summaries, which is no change in this module.
        common = {(t, name) for t in stored for name in stored[t] if name in fresh.get(t, {})}
        moved = [each for each in movements(stored, fresh) if each[:2] in common or not common]
        if moved:
            message = (
                f"{sum(each.n_moved for each in moved):,} of its values differ from the ledger's, "
                f"as in {moved[0].output}.\nRevert the change, or raise its version and record it "
                "with `metafeatures record --revision --push`."
            )
            yield Finding(path, Check("reproduces", False, message))
