"""From a checked file to a pull request, leaving the contributor's working tree as it is."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from metafeatures.errors import InputError

from ..project import Project
from ..trials.examination import source_digest
from .api import api_url, connect, token
from .change import Module, Refused, classify
from .clone import Clone

FORK = "origin"


@dataclass(frozen=True)
class Submission:
    """A commit that adds or fixes one module, and the branch that it is meant for."""

    clone: Clone
    module: Module
    base_branch: str
    branch: str
    commit: str
    title: str

    @classmethod
    def prepare(cls, project: Project, clone: Clone, path: str, text: bytes) -> Self:
        """Commit a text at a path from the root: on the upstream's tip, or an earlier attempt."""
        base_branch, base = clone.fetch_default()
        name = PurePosixPath(path).stem
        title, branch = f"Add {name}", f"add-{name}"
        if old := clone.find(f"{base}:{path}"):
            if source_digest(clone.read(old)) == source_digest(text):
                raise InputError(f"The branch {base_branch} has {path} as it is already.")
            title, branch = f"Fix {name}", f"fix-{name}-{old[:7]}"
        earlier = clone.find(f"refs/heads/{branch}") or clone.find(f"refs/remotes/{FORK}/{branch}")
        with clone.draft(earlier or base) as draft:
            file = Path(draft.folder, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text)
            commit = draft.commit(title) or str(earlier)
        change = classify(clone, project, base, commit)
        if not isinstance(change, Module):
            reason = change.reason if isinstance(change, Refused) else "It changes other files:"
            listing = " ".join([reason, *change.paths])
            raise InputError(f"The branch {branch} would get no verdict. {listing}")
        return cls(clone, change, base_branch, branch, commit, title)

    def push(self) -> None:
        """Move the local branch to the commit, and push it."""
        clone, reference = self.clone, f"refs/heads/{self.branch}"
        clone.git("update-ref", reference, self.commit)
        if clone.git("branch", "--show-current") == self.branch:
            clone.git("reset", "--quiet", "--", self.module.path)
        clone.git("push", "--set-upstream", FORK, f"{reference}:{reference}")

    def open(self, body: str) -> str | None:
        """Open the pull request and return its address, or None if there is no token."""
        fork = self.clone.address(FORK)
        if not (fork and token() and api_url(self.clone)):
            return None
        with connect(self.clone) as github:
            if self.clone.upstream == FORK and github.repo.fork:
                github.repo = github.repo.parent
            return github.open_pull(
                f"{fork.name.partition('/')[0]}:{self.branch}", self.title, body
            )

    def link(self) -> str | None:
        """The page on which to open the pull request by hand, if the remote has a host."""
        fork, upstream = self.clone.address(FORK), self.clone.address(self.clone.upstream)
        if not (fork and upstream):
            return None
        page = f"https://{upstream.host}/{upstream.name}"
        if fork == upstream:
            return f"{page}/pull/new/{self.branch}"
        owner = fork.name.partition("/")[0]
        return f"{page}/compare/{self.base_branch}...{owner}:{self.branch}?expand=1"
