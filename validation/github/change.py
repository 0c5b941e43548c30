"""The structure check: what merging a commit would do, told from git objects alone."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..checks.source import MAX_BYTES
from ..project import Project, subject_of
from ..trials.examination import is_name, source_digest
from .clone import Clone, Edit
from .versions import read_definition

REGULAR_FILE = ("100644", "100755")
COMPANIONS = re.compile(r"(benchmarks|docs|examples|tests)/.+|[^/]+\.md")
"""What a fix may change beside its module, since the check runs none of it."""


@dataclass(frozen=True)
class Module:
    """The one module that a change adds or, if it has an `old_text`, fixes."""

    subject: str
    path: str
    text: bytes
    old_text: bytes | None = None

    @property
    def name(self) -> str:
        """The name of the file, which is that of the contribution."""
        return PurePosixPath(self.path).stem

    @property
    def key(self) -> str:
        """Its key on the ledger."""
        return f"{self.subject} {self.name}"

    @property
    def digest(self) -> str:
        """The identity of its text."""
        return source_digest(self.text)

    def as_it_was(self) -> "Module":
        """The module before its fix."""
        return replace(self, text=self.old_text or b"", old_text=None)


@dataclass(frozen=True)
class OtherChange:
    """A change that is left to review, so long as it moves no accepted value but by its `fixes`.

    Those are the modules whose versions it raises. `removed` holds the keys of those it deletes.
    """

    paths: tuple[str, ...]
    fixes: tuple[Module, ...]
    removed: frozenset[str | None]


@dataclass(frozen=True)
class Refused:
    """A change that gets no verdict, and must not be merged without one."""

    reason: str
    paths: tuple[str, ...] = ()


def classify(
    clone: Clone, project: Project, base: str, head: str
) -> Module | OtherChange | Refused:
    """What merging `head` into `base` is: a contribution, a fix, or neither."""
    tree = clone.merged_tree(base, head)
    if tree is None:
        return Refused("It conflicts with the default branch. Rebase it.")
    edits = clone.edits(base, tree)
    touched = [edit for edit in edits if key_of(project, edit.path)]
    deleted = {key_of(project, edit.path) for edit in touched if edit.status == "D"}
    added = [e for e in touched if e.status == "A" and key_of(project, e.path) not in deleted]
    if added:
        if others := tuple(edit.path for edit in edits if edit != added[0]):
            reason = "A contribution adds one module and changes nothing else. Send these apart:"
            return Refused(reason, others)
        key = key_of(project, added[0].path)
        if taken := tuple(path for path in clone.paths(base) if key_of(project, path) == key):
            return Refused("Choose another name. This one is taken:", taken)
        return _module(clone, project, added[0])
    match [edit for edit in edits if not COMPANIONS.fullmatch(edit.path)]:
        case [edit] if edit in touched and edit.status != "D":
            return _module(clone, project, edit)
    edited = [_module(clone, project, edit) for edit in touched if edit.status == "M"]
    return OtherChange(
        tuple(edit.path for edit in edits),
        tuple(each for each in edited if isinstance(each, Module) and _raises_version(each)),
        frozenset(deleted - {key_of(project, edit.path) for edit in touched if edit.status == "A"}),
    )


def key_of(project: Project, path: str) -> str | None:
    """The ledger's key for a path from the root, or None if it is no contribution."""
    subject = subject_of(project, path)
    return subject and f"{subject} {PurePosixPath(path).stem}"


def _raises_version(module: Module) -> bool:
    return read_definition(module.text).version > read_definition(module.as_it_was().text).version


def _module(clone: Clone, project: Project, edit: Edit) -> Module | Refused:
    path = PurePosixPath(edit.path)
    if not (is_name(path.stem) and is_name(path.parent.name)):
        problem = "A module and its folder need lower-case Python names:"
    elif edit.mode not in REGULAR_FILE:
        problem = "A module must be a regular file:"
    elif int(clone.git("cat-file", "-s", edit.new_blob)) > MAX_BYTES:
        problem = f"A module may have at most {MAX_BYTES:,} bytes:"
    else:
        old_text = None if edit.status == "A" else clone.read(edit.old_blob)
        subject = str(subject_of(project, edit.path))
        return Module(subject, edit.path, clone.read(edit.new_blob), old_text)
    return Refused(problem, (edit.path,))
