"""The unprivileged step: run a change's module, and write down its checks and values."""

import tempfile
from pathlib import Path

from ..checks.runner import MEMORY_LIMIT, TIME_LIMIT
from ..project import Project
from ..trials.examination import Examination
from ..trials.ledger import Ledger
from .artifact import AFTER, BEFORE
from .change import Module
from .fixes import with_version_check


def examine_module(project: Project, module: Module, ledger: Ledger, output: Path) -> Examination:
    """Write the artifact's files into `output`, and return the examination of the new text."""
    output.mkdir(parents=True, exist_ok=True)
    if module.old_text is not None:
        before = _examine_text(project, module.path, module.old_text, ledger)
        (output / BEFORE).write_text(before.to_json())
    after = _examine_text(project, module.path, module.text, ledger)
    (output / AFTER).write_text(after.to_json())
    return with_version_check(after, module)


def examine_file(project: Project, path: Path, ledger: Ledger) -> Examination:
    """Examine a file under the limits that hold for everyone."""
    return project.examine(path, ledger, time_limit=TIME_LIMIT, memory_limit=MEMORY_LIMIT)


def _examine_text(project: Project, path: str, text: bytes, ledger: Ledger) -> Examination:
    own = project.root / path
    if own.is_file() and own.read_bytes() == text:
        return examine_file(project, own, ledger)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path)
        copy.parent.mkdir(parents=True)
        copy.write_bytes(text)
        return examine_file(project, copy, ledger)
