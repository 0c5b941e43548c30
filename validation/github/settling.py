"""Take back the acceptances and fixes that will never be merged, or were reverted."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..checks.source import MAX_BYTES
from ..project import Project
from ..trials.examination import source_digest
from ..trials.ledger import Ledger, LedgerEntry
from .api import GitHub, unless_gone
from .branch import SharedLedger
from .change import key_of
from .clone import Clone, GitError
from .notices import WITHDRAWN

if TYPE_CHECKING:
    from github.PullRequest import PullRequest

REVERTED = "reverted"


def settle(
    shared: SharedLedger,
    project: Project,
    clone: Clone,
    github: GitHub,
    open_pulls: Mapping[int, "PullRequest"],
    base: str,
) -> None:
    """Withdraw each acceptance whose pull request was closed unmerged, rewritten or reverted.

    A status is revoked before the ledger is pushed, so that a crash leaves no unearned green. Every
    judge starts here, so no state of one pull request may raise.
    """
    for number, entry in _awaiting_merge(shared.ledger, shared):
        pull = open_pulls.get(number) or github.pull(number)
        if pull is None:
            shared.ledger.remove("withdrawal", entry.key, note="deleted")
        elif pull.merged_at and _is_to_default(pull, github):
            # If `base` lacks the merge, that has only just happened.
            if clone.is_ancestor(pull.merge_commit_sha, base):
                shared.ledger.remove("withdrawal", entry.key, note=REVERTED)
        elif _is_abandoned(pull, github):
            with unless_gone():
                github.set_status(pull.head.sha, WITHDRAWN.state, WITHDRAWN.description)
                github.comment(pull, WITHDRAWN.body)
            shared.ledger.remove("withdrawal", entry.key, note="closed")
        elif not _holds(clone, project, pull.head.sha, entry):
            with unless_gone():
                github.set_status(str(entry.commit), WITHDRAWN.state, WITHDRAWN.description)
            shared.ledger.remove("withdrawal", entry.key, note="rewritten")
    for key in _reverted_without_a_pull_request(shared, project, clone, base):
        shared.ledger.remove("withdrawal", key, note=REVERTED)
    for number in set(shared.held_fixes().values()):
        pull = open_pulls.get(number) or github.pull(number)
        if pull is None or _is_abandoned(pull, github):
            shared.drop_fixes(number)
    for ledger in shared.earlier_ledgers() if shared.is_new else ():
        for number, _ in _awaiting_merge(ledger, shared):
            if number in open_pulls:
                description = "The reference has changed: update the branch to check again"
                github.set_status(open_pulls[number].head.sha, "pending", description)


def _awaiting_merge(ledger: Ledger, shared: SharedLedger) -> list[tuple[int, LedgerEntry]]:
    return [
        (entry.pull_request, entry)
        for key, entry in ledger.accepted.items()
        if entry.pull_request and key not in shared.merged
    ]


def _reverted_without_a_pull_request(
    shared: SharedLedger, project: Project, clone: Clone, base: str
) -> list[str]:
    """One that was recorded by hand may be absent only because it has yet to be merged."""
    ledger = shared.ledger
    absent = [k for k, e in ledger.accepted.items() if not (e.pull_request or k in shared.merged)]
    if not absent:
        return []
    deleted = Counter(key_of(project, path) for path in clone.deletions(base))
    withdrawn = Counter(entry.key for entry in ledger.entries if entry.note == REVERTED)
    return [key for key in absent if deleted[key] > withdrawn[key]]


def _is_abandoned(pull: "PullRequest", github: GitHub) -> bool:
    return (pull.state == "closed" and not pull.merged_at) or not _is_to_default(pull, github)


def _is_to_default(pull: "PullRequest", github: GitHub) -> bool:
    return pull.base.ref == github.repo.default_branch


def _holds(clone: Clone, project: Project, commit: str, entry: LedgerEntry) -> bool:
    """Whether a commit still has the accepted text, as it does after a rebase."""
    if commit == entry.commit:
        return True
    clone.fetch_commit(commit)
    for path in clone.paths(commit):
        if key_of(project, path) == entry.key:
            blob = f"{commit}:{path}"
            try:
                small = int(clone.git("cat-file", "-s", blob)) <= MAX_BYTES
                return small and source_digest(clone.read(blob)) == entry.digest
            except GitError:  # It is a submodule, say.
                return False
    return False
