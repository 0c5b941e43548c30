"""The shared ledger, on the `ledger` branch.

The branch has a folder for each reference version, which starts as a copy of the committed ledger.
It holds the ledger, the accepted values, the examinations of fixes that await their merge, and the
last commit that passed its audit.
"""

import json
import random
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from metafeatures.errors import InputError

from ..project import Project, modules
from ..trials.examination import Examination, source_digest
from ..trials.ledger import Ledger, LedgerEntry, values_folder
from ..trials.standing import publish
from .clone import GATE_IDENTITY, Clone, Draft, GitError

Result = TypeVar("Result")

BRANCH = "ledger"
LEDGER = "ledger.jsonl"
FIX_FORMAT = 1
ATTEMPTS_WITHOUT_A_RIVAL = 3


class SharedLedger:
    """A temporary copy of the branch, brought up to date with the default branch's files.

    `trunk` is a folder that holds those. They are read as data.
    """

    def __init__(self, project: Project, draft: Draft, trunk: Path) -> None:
        if not project.ledger_path.is_relative_to(project.root):
            raise InputError(f"{project.root} is neither the catalogue nor a feature project.")
        self.draft = draft
        self.merged = modules(project, trunk)
        self.committed = Ledger(trunk / project.ledger_path.relative_to(project.root))
        self._folder = draft.folder / self.committed.opening.reference
        self.is_new = not self._folder.exists()
        if self.is_new:
            export_ledger(self.committed, self._folder / LEDGER)
        self.ledger = Ledger(self._folder / LEDGER, label=f"the {BRANCH} branch")
        self._n_old_entries = len(self.ledger.entries)
        self._adopt_fixes()
        self._adopt_prunes()

    @property
    def new_entries(self) -> list[LedgerEntry]:
        """The lines that the branch does not have yet."""
        return self.ledger.entries[self._n_old_entries :]

    def earlier_ledgers(self) -> list[Ledger]:
        """The ledgers of the other reference versions."""
        paths = sorted(self.draft.folder.glob(f"*/{LEDGER}"))
        return [Ledger(path) for path in paths if path != self.ledger.path]

    def held_fixes(self) -> dict[Path, int]:
        """The files of the fixes that await their merge, each with its pull request."""
        paths = sorted(self._folder.glob("fixes/*.json"))
        return {path: int(path.stem.partition("-")[0]) for path in paths}

    def drop_fixes(self, pull_request: int) -> None:
        """Forget the fixes of a pull request."""
        for path, number in self.held_fixes().items():
            if number == pull_request:
                path.unlink()

    def hold_fix(self, examination: Examination, pull_request: int, **origin: str) -> None:
        """Keep a fix until it is merged. Until then it must not change anyone's baseline."""
        path = (
            self._folder / "fixes" / f"{pull_request}-{examination.subject}-{examination.name}.json"
        )
        path.parent.mkdir(exist_ok=True)
        plain = json.loads(replace(examination, checks=()).to_json())
        path.write_text(json.dumps({"format": FIX_FORMAT, "examination": plain, "origin": origin}))

    def _adopt_fixes(self) -> None:
        for path, number in self.held_fixes().items():
            held: dict[str, Any] = json.loads(path.read_bytes())
            fix = Examination.from_json(json.dumps(held["examination"]))
            module = self.merged.get(fix.key)
            if module and source_digest(module.read_bytes()) == fix.digest:
                self.ledger.revise(fix, pull_request=number, **held["origin"])
                path.unlink()

    def _adopt_prunes(self) -> None:
        """Pruning is decided by review, so it reaches the default branch first."""
        ours, theirs = (
            Counter(entry.key for entry in ledger.entries if entry.kind == "prune")
            for ledger in (self.ledger, self.committed)
        )
        last = {entry.key: entry for entry in self.committed.entries if entry.kind == "prune"}
        for key in theirs - ours:
            if key in self.ledger.accepted:
                self.ledger.remove("prune", key, p_value=last[key].p_value, note=last[key].note)


def update_ledger(
    clone: Clone, project: Project, change: Callable[[SharedLedger, str], Result]
) -> Result:
    """Call `change` on the newest ledger and the default branch's tip, and push what it did.

    A push succeeds for one writer only. The loser starts again from the winner's ledger, since the
    wealth and the baseline may both have changed.
    """
    refusals: Counter[str | None] = Counter()
    while True:
        tip, (_, base) = clone.fetch(BRANCH), clone.fetch_default()
        with clone.draft(tip) as draft, clone.draft(base) as trunk:
            shared = SharedLedger(project, draft, trunk.folder)
            result = change(shared, base)
            lines = [f"{entry.key}: {entry.outcome}" for entry in shared.new_entries]
            message = "\n".join([f"Record {len(lines)} line(s)" if lines else "Settle", "", *lines])
            commit = draft.commit(message, GATE_IDENTITY)
        try:
            if commit:
                clone.git("push", clone.upstream, f"{commit}:refs/heads/{BRANCH}")
        except GitError:
            refusals[tip] += 1
            if refusals[tip] == ATTEMPTS_WITHOUT_A_RIVAL:
                raise
            time.sleep(random.SystemRandom().random())
        else:
            return result


def fetched_tip(project: Project) -> tuple[Clone, str] | None:
    """The longest copy of the branch that has been fetched for the project's reference, if any."""
    if not (project.root / ".git").exists():
        return None
    with suppress(InputError):  # Without git, the committed ledger is the newest there is.
        clone = Clone(project.root)
        file = f"{Ledger(project.ledger_path).opening.reference}/{LEDGER}"
        tips = clone.git("for-each-ref", "--format=%(objectname)", f"refs/remotes/*/{BRANCH}")
        sizes = {
            tip: int(clone.git("cat-file", "-s", blob))
            for tip in tips.split()
            if (blob := clone.find(f"{tip}:{file}"))
        }
        if sizes:
            return clone, max(sizes, key=sizes.__getitem__)
    return None


@contextmanager
def newest_ledger(project: Project, *, prefer_branch: bool = False) -> Iterator[Ledger]:
    """The newest ledger at hand, for reading. It uses no network, and works without git.

    With `prefer_branch`, a fetched branch is taken even if the committed ledger is longer.
    """
    if found := fetched_tip(project):
        clone, tip = found
        with clone.draft(tip) as draft:
            shared = SharedLedger(project, draft, project.root)
            if prefer_branch or len(shared.ledger.entries) >= len(shared.committed.entries):
                when = clone.git("show", "--no-patch", "--format=%h of %cs", tip)
                shared.ledger.label += f" at {when}"
                yield shared.ledger
                return
    yield Ledger(project.ledger_path)


def audited_file(ledger: Ledger) -> Path:
    """Where the branch names the last commit that passed its audit, if none has failed since."""
    return ledger.path.with_name("audited")


def export_ledger(ledger: Ledger, path: Path) -> None:
    """Write a ledger and its accepted values at another path, in place of what is there."""
    folder = values_folder(path)
    folder.mkdir(parents=True, exist_ok=True)
    stored = [ledger.values_path(entry) for entry in ledger.accepted.values()]
    for file in filter(Path.exists, stored):
        shutil.copyfile(file, folder / file.name)
    for name in {file.name for file in folder.glob("*.json")} - {file.name for file in stored}:
        (folder / name).unlink()
    shutil.copyfile(ledger.path, path)
    publish(path)
