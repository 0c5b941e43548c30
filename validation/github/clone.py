"""A git repository, read and written as objects, so that its working tree is never touched."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from metafeatures.errors import InputError, require_extra

GATE_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "metafeatures"), ("EMAIL", "metafeatures@invalid"))
}


class GitError(InputError):
    """A git command failed. `status` is its exit status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Edit(NamedTuple):
    """One file of a diff. `status` is git's letter; `mode` and the blobs are as git gives them."""

    status: str
    path: str
    mode: str
    old_blob: str
    new_blob: str


class Address(NamedTuple):
    """Where a remote is hosted: `name` is `owner/repository`."""

    host: str
    name: str


class Clone:
    """The repository whose top folder is `root`."""

    def __init__(self, root: Path) -> None:
        try:
            self._git = require_extra("git", "contribute")
        except ImportError as error:
            raise InputError("This needs the git program, which is not on the PATH.") from error
        try:
            self._repo = self._git.Repo(root)
        except self._git.GitError as error:
            raise InputError(f"{root} is not the top folder of a git repository.") from error

    def git(self, *arguments: str, env: dict[str, str] | None = None) -> str:
        """Run a command, and return what it prints."""
        return self._run(arguments, env).decode(errors="replace").removesuffix("\n")

    def read(self, blob: str) -> bytes:
        """The content of a file's object."""
        return self._run(("cat-file", "blob", blob))

    def find(self, revision: str) -> str | None:
        """The id of an object, or None if the repository has none of that name."""
        try:
            return self.git("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        except GitError:
            return None

    def paths(self, commit: str) -> list[str]:
        """Every file of a commit."""
        return self.git("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def edits(self, old: str, new: str) -> list[Edit]:
        """How two trees differ. A rename is a deletion and an addition."""
        fields = self.git("diff-tree", "-r", "-z", "--no-renames", old, new).split("\0")[:-1]
        edits = []
        for line, path in zip(fields[::2], fields[1::2], strict=True):
            _, mode, old_blob, new_blob, status = line.split()
            edits.append(Edit(status, path, mode, old_blob, new_blob))
        return edits

    def is_ancestor(self, commit: str, tip: str) -> bool:
        """Whether a tip's history holds a commit."""
        return bool(self.find(f"{commit}^{{commit}}")) and not self.git(
            "rev-list", "--max-count=1", commit, f"^{tip}"
        )

    def deletions(self, tip: str) -> list[str]:
        """Each path that a branch has lost, as often as it has."""
        options = "--first-parent", "--no-renames", "--diff-filter=D", "--name-only", "--format="
        return self.git("log", "-z", *options, tip).split("\0")[:-1]

    def merged_tree(self, base: str, head: str) -> str | None:
        """The tree that merging would give, or None if there is a conflict."""
        try:
            return self.git("merge-tree", "--write-tree", base, head)
        except GitError as error:
            if error.status != 1:
                raise
            return None

    @property
    def upstream(self) -> str:
        """The remote that takes contributions: `upstream` in a fork's clone, or else `origin`."""
        return "upstream" if "upstream" in self._repo.remotes else "origin"

    def address(self, remote: str) -> Address | None:
        """Where a remote is hosted, or None if it is a folder."""
        url = self.git("config", "--default=", "--get", f"remote.{remote}.url")
        found = re.fullmatch(
            r"(?:\w+://)?(?:[^/@]+@)?([^/:]+)(?::\d+/|[:/])([\w.-]+/[\w.-]+?)(?:\.git)?/?", url
        )
        return Address(*found.groups()) if found and ":" in url else None

    def fetch(self, branch: str) -> str | None:
        """Fetch a branch of the upstream, and return its tip, or None if it has no such branch."""
        listing = self.git("ls-remote", self.upstream, f"refs/heads/{branch}")
        found = re.search(rf"^(\w+)\trefs/heads/{re.escape(branch)}$", listing, re.MULTILINE)
        return self._track(branch, found[1]) if found else None

    def fetch_default(self) -> tuple[str, str]:
        """Fetch the upstream's default branch, and return its name and tip."""
        listing = self.git("ls-remote", "--symref", self.upstream, "HEAD")
        if not (found := re.match(r"ref: refs/heads/(\S+)\tHEAD\n(\w+)", listing)):
            raise InputError(f"The remote {self.upstream} has no default branch. Push one first.")
        return found[1], self._track(found[1], found[2])

    def fetch_commit(self, commit: str) -> None:
        """Fetch a pull request's commit, as objects only."""
        if not self.find(f"{commit}^{{commit}}"):
            self.git("fetch", "--no-tags", self.upstream, commit)

    @contextmanager
    def draft(self, parent: str | None) -> Iterator["Draft"]:
        """A commit's files in a temporary folder, or an empty folder for a branch's start."""
        with tempfile.TemporaryDirectory() as temporary:
            draft = Draft(self, parent, Path(temporary, "tree"))
            draft.folder.mkdir()
            if parent:
                self.git("read-tree", parent, env=draft.env)
                self.git("checkout-index", "--all", env=draft.env)
            yield draft

    def _track(self, branch: str, tip: str) -> str:
        ours = f"refs/remotes/{self.upstream}/{branch}"
        if self.find(ours) == tip:
            return tip
        self.git("fetch", "--no-tags", self.upstream, f"+refs/heads/{branch}:{ours}")
        return self.git("rev-parse", ours)

    def _run(self, arguments: tuple[str, ...], env: dict[str, str] | None = None) -> bytes:
        status, output, complaint = self._repo.git.execute(
            [self._git.Git.GIT_PYTHON_GIT_EXECUTABLE, *arguments],
            env=env,
            with_exceptions=False,
            with_extended_output=True,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
        if status:
            raise GitError(f"git {arguments[0]} failed: {' '.join(complaint.split())}", status)
        return bytes(output)


@dataclass(frozen=True)
class Draft:
    """The next commit after `parent`, as a folder to edit."""

    clone: Clone
    parent: str | None
    folder: Path

    @property
    def env(self) -> dict[str, str]:
        """What points git at this folder, and at an index of its own."""
        index = self.folder.with_name("index")
        return {"GIT_WORK_TREE": str(self.folder), "GIT_INDEX_FILE": str(index)}

    def commit(self, message: str, identity: dict[str, str] | None = None) -> str | None:
        """Commit the folder, on no branch. The result is None if nothing has changed."""
        self.clone.git("add", "--all", "--force", env=self.env)
        tree = self.clone.git("write-tree", env=self.env)
        if self.parent and tree == self.clone.find(f"{self.parent}^{{tree}}"):
            return None
        parents = ["-p", self.parent] if self.parent else []
        return self.clone.git("commit-tree", tree, *parents, "-m", message, env=identity)
