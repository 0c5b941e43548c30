"""What the gate says on GitHub. Whatever a contributor could have written is set as code."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..trials.comparison import LEAST_SHARE, Comparison
from ..trials.examination import Check, Examination
from ..trials.feedback import all_checks, as_markdown, check_lines, code, tidy
from ..trials.report import Report
from .api import Notice, State
from .change import Module, Refused
from .fixes import JudgedFix, Movement

MOST_ROWS = 30
FREE = "Nothing was tested or charged."
ON_MERGE = "A fix has no trial. It gets its line on the ledger when it is merged."


def verdict_notice(report: Report) -> Notice:
    """The verdict on a contribution."""
    failed = [check.name for check in all_checks(report) if not check.passed]
    if report.verdict == "invalid":
        description = f"Invalid: {', '.join(failed)}"
    elif not report.is_tested and report.verdict == "rejected":
        description = "Rejected: the accepted set holds all of it already"
    else:
        grounds = f"p = {report.p_value or 0:.2g}, alpha = {report.alpha or 0:.2g}"
        description = f"{report.verdict.capitalize()}: {grounds}"
    state: State = "success" if report.verdict == "accepted" else "failure"
    return Notice(state, description, as_markdown(report))


def fix_notice(fix: JudgedFix) -> Notice:
    """The report on a fix."""
    examination = fix.examination
    if not examination.conforms:
        return verdict_notice(Report(examination, "invalid", ""))
    body = "\n".join(_fix_lines(fix, "###"))
    if not fix.passes:
        advice = "To change what it measures, submit a new module, which has a trial."
        return Notice("failure", "A fix that loses its evidence", f"{body}\n\n{advice}")
    return Notice("success", f"A fix that moves {fix.n_moved:,} value(s)", f"{body}\n\n{ON_MERGE}")


def other_change_notice(findings: Examination, fixes: Sequence[JudgedFix]) -> Notice:
    """The report on a change that could move accepted values."""
    if findings.conforms and not fixes:
        return LEFT_TO_REVIEW
    passes = findings.conforms and all(fix.passes for fix in fixes)
    title = f"It fixes {len(fixes)} module(s)" if passes else "It breaks accepted modules"
    lines = [f"### {title}", *check_lines(findings.checks)]
    for fix in fixes:
        lines += ["", *_fix_lines(fix, "####")]
    body = "\n".join([*lines, "", ON_MERGE] if passes else lines)
    return Notice("success" if passes else "failure", title, body)


def _fix_lines(fix: JudgedFix, heading: str) -> list[str]:
    examination = fix.examination
    title = "Fix" if fix.passes else "Refused fix"
    lines = [f"{heading} {title}: {examination.subject} {code(examination.name)}"]
    lines += check_lines(examination.checks)
    if fix.comparison:
        lines += ["", evidence_table(fix.comparison)]
    return [*lines, "", movement_table(fix.moved)] if examination.conforms else lines


def evidence_table(comparison: Comparison) -> str:
    """An accepted module's old evidence against its new, as Markdown."""
    rows = [
        f"| {track} | {old.test.p_value:.2g} | {new.test.p_value:.2g} "
        f"| {old.r2_with:.3f} | {new.r2_with:.3f} |"
        for track, (old, new) in comparison.tracks.items()
    ]
    outcome = "It keeps its evidence." if comparison.kept else "**It loses its evidence.**"
    shares = (
        f"The new values follow {comparison.follows:.0%} of the old ones' variation, and explain "
        f"{comparison.retained:.0%} as much. A fix needs {LEAST_SHARE:.0%} of each, unless it is "
        "clearly better."
    )
    head = "| Track | Old p | New p | Old held-out R2 | New held-out R2 |\n|---|--:|--:|--:|--:|"
    return "\n".join([f"{outcome} {shares}", "", head, *rows])


def movement_table(moved: Sequence[Movement]) -> str:
    """The values that differ, as Markdown."""
    if not moved:
        return "No value moved on the reference."
    rows = ["| Track | Output | Values moved | Largest change |", "|---|---|--:|--:|"]
    for track, output, n_moved, n_values, largest in moved[:MOST_ROWS]:
        # A bar ends a table's cell even inside a code span.
        names = " | ".join(code(name.replace("|", " ")[:80]) for name in (track, output))
        change = f"{largest:.3g}" if largest >= 0 else "defined on one side only"
        rows.append(f"| {names} | {n_moved:,} of {n_values:,} | {change} |")
    return "\n".join([*rows, *_more(moved)])


def refusal_notice(change: Refused) -> Notice:
    """Why a change gets no verdict."""
    paths = [f"- {code(path[:200])}" for path in change.paths[:MOST_ROWS]]
    body = "\n".join(["### No verdict", "", change.reason, "", *paths, *_more(change.paths)])
    return Notice("failure", "No verdict: see the comment", f"{body}\n\n{FREE}")


def taken_notice(module: Module, rival: int | None) -> Notice:
    """The refusal of a name that the ledger has accepted from elsewhere."""
    where = f"in #{rival}" if rival else "already"
    reason = f"A {module.subject} named {code(module.name)} was accepted {where}."
    return refusal_notice(Refused(reason))


def unusable_notice(problem: str) -> Notice:
    """The request to run the check again."""
    advice = "Update the branch from the default one, or reopen the pull request, to check again."
    body = f"### No verdict\n\n{code(problem)}\n\n{advice} {FREE}"
    return Notice("error", "No verdict: the examination is unusable", body)


DRAFT = Notice(
    "pending",
    "A draft is not judged",
    f"### No verdict yet\n\nMark it as ready for review to have its trial. {FREE}",
    is_quiet=True,
)
UNTRIED = Notice(
    "pending",
    "It has passed its checks, and awaits its trial",
    "### No verdict yet\n\nIt has passed its checks, but no seed was drawn for its trial. To have "
    f"one, reopen the pull request, or have a maintainer run the `judge` workflow again. {FREE}",
)
LEFT_TO_REVIEW = Notice(
    "success",
    "No contribution: left to review",
    "### No verdict\n\nIt adds no module and moves no accepted value, so it is left to review.",
    is_quiet=True,
)
WITHDRAWN = Notice(
    "failure",
    "The acceptance is withdrawn",
    "### Withdrawn\n\nIt was accepted, then closed or rewritten. If it comes back, the same "
    "text is tested again for free, against what has been accepted since.",
)


def summarise(markdown: str) -> None:
    """Add to the step's summary, in a workflow."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(f"{markdown}\n")


def show_findings(findings: Iterable[tuple[Path, Check]], root: Path) -> None:
    """Print failed checks of several files, and add them to the step's summary."""
    for file, check in findings:
        path = os.path.relpath(file, root)
        annotate(path, [check])
        summarise("\n".join(["", f"#### {code(path)}", *check_lines([check])]))


def annotate(path: str, checks: Iterable[Check]) -> None:
    """Print each failed check: in a workflow, as an annotation on its line of the file."""
    for check in checks:
        if check.passed:
            continue
        line, message = check.line or 1, tidy(check.message)
        if os.environ.get("GITHUB_ACTIONS") == "true":
            where = f"file={_escaped(tidy(path), ':,')},line={line},title={check.name}"
            print(f"::error {where}::{_escaped(message)}")
        else:
            print(f"{tidy(path)}:{line}: {check.name}: {message}")


def _escaped(text: str, also: str = "") -> str:
    return text.translate({ord(each): f"%{ord(each):02X}" for each in f"%\r\n{also}"})


def _more(rows: Sequence[object]) -> list[str]:
    return ["", f"And {len(rows) - MOST_ROWS:,} more."] if len(rows) > MOST_ROWS else []
