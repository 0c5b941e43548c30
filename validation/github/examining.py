"""The unprivileged step: run what a change touches, and write down its checks and values."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..project import Project, modules
from ..trials.examination import Check, Examination
from ..trials.ledger import Ledger
from .artifact import AFTER, BEFORE, FINDINGS, fix_file
from .auditing import Finding, affected, audit_values
from .change import Module, OtherChange
from .fixes import with_version_check

NO_DIGEST = "0" * 64


def examine_module(
    project: Project, module: Module, ledger: Ledger, output: Path, seed: int | None = None
) -> Examination:
    """Write the artifact's files into `output`, and return the examination of the new text.

    Without a `seed`, a newcomer gets a forecast.
    """
    output.mkdir(parents=True, exist_ok=True)
    if module.old_text is None:
        after = examine_text(project, module.path, module.text, ledger, seed, forecast=seed is None)
    elif module.key in ledger.accepted:
        after = _examine_fix(project, module, ledger)
    else:  # The ledger has no values of it to compare with.
        before = examine_text(project, module.path, module.old_text, ledger)
        (output / BEFORE).write_text(before.to_json())
        after = examine_text(project, module.path, module.text, ledger)
    if module.old_text is not None and module.key in [f"summary {s}" for s in ledger.summaries]:
        # It is shared code too, since it reduces the accepted measures.
        measures = affected(project, [module.path], modules(project), ledger)
        measures.pop(module.key, None)
        findings = list(audit_values(project, ledger, measures))
        after = replace(after, checks=[*after.checks, *_as_checks(findings)])
    (output / AFTER).write_text(after.to_json())
    return with_version_check(after, module)


def examine_other_change(
    project: Project, change: OtherChange, ledger: Ledger, output: Path
) -> list[Finding]:
    """Run the accepted modules that it could move. Those with a higher version are its fixes."""
    paths = affected(project, change.paths, modules(project), ledger)
    if not paths:
        return []
    project.open_judge(ledger)  # It refuses a new table or reference that brings no new ledger.
    output.mkdir(parents=True, exist_ok=True)
    fixes = [module for module in change.fixes if module.key in paths]
    rest = {key: paths[key] for key in paths if key not in {module.key for module in fixes}}
    findings = [*_write_fixes(project, fixes, ledger, output), *audit_values(project, ledger, rest)]
    checks = _as_checks(findings)
    summary = Examination("change", "other", NO_DIGEST, ledger.opening.reference, checks)
    (output / FINDINGS).write_text(summary.to_json())
    return findings


def _as_checks(findings: list[Finding]) -> list[Check]:
    return [
        replace(check, message=f"{path.name}: {check.message}", line=None)
        for path, check in findings
    ] or [Check("reproduces", True, "The other accepted modules give their stored values.")]


def _write_fixes(
    project: Project, fixes: list[Module], ledger: Ledger, output: Path
) -> Iterator[Finding]:
    for module in fixes:
        examination = _examine_fix(project, module, ledger)
        (output / fix_file(module)).write_text(examination.to_json())
        failed = [check for check in examination.checks if not check.passed]
        yield from (Finding(project.root / module.path, check) for check in failed)


def _examine_fix(project: Project, module: Module, ledger: Ledger) -> Examination:
    """On the views of its stored values, so that only the fix makes them differ."""
    return examine_text(project, module.path, module.text, ledger, ledger.accepted[module.key].seed)


def examine_text(
    project: Project,
    place: str,
    text: bytes,
    ledger: Ledger,
    seed: int | None = None,
    *,
    forecast: bool = False,
) -> Examination:
    """Examine a text as if it lay at a path from the root, which decides how it is linted."""
    path = project.root / place
    with tempfile.TemporaryDirectory() as folder:
        if not (path.is_file() and path.read_bytes() == text):
            path = Path(folder, place)
            path.parent.mkdir(parents=True)
            path.write_bytes(text)
            if (settings := project.root / "pyproject.toml").is_file():
                shutil.copy(settings, folder)  # For the lint.
        return project.examine(path, ledger, seed=seed, forecast=forecast)
