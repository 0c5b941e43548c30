"""What the gate says on GitHub. Whatever a contributor could have written is set as code."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..trials.examination import Check, Examination
from ..trials.feedback import all_checks, as_markdown, check_lines, code, tidy
from ..trials.judge import Report
from .api import Notice, State
from .change import Module, Unjudged
from .fixes import Movement

MOST_ROWS = 30
FREE = "Nothing was tested or charged."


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


def fix_notice(examination: Examination, moved: Sequence[Movement]) -> Notice:
    """The report on a fix that conforms."""
    n_moved = sum(each.n_moved for each in moved)
    lines = [f"### Fix: {examination.subject} {code(examination.name)}"]
    lines += [*check_lines(examination.checks), "", movement_table(moved), ""]
    lines.append("A fix has no trial. It gets its line on the ledger when it is merged.")
    return Notice("success", f"A fix that moves {n_moved:,} value(s)", "\n".join(lines))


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


def unjudged_notice(change: Unjudged) -> Notice:
    """Why a change gets no verdict."""
    paths = [f"- {code(path[:200])}" for path in change.paths[:MOST_ROWS]]
    body = "\n".join(["### No verdict", "", change.reason, "", *paths, *_more(change.paths)])
    if change.kind == "review":
        return Notice("success", "No contribution: left to review", body)
    return Notice("failure", "No verdict: see the comment", f"{body}\n\n{FREE}")


def taken_notice(module: Module, rival: int | None) -> Notice:
    """The refusal of a name that the ledger has accepted from elsewhere."""
    where = f"in #{rival}" if rival else "already"
    reason = f"A {module.subject} named {code(module.name)} was accepted {where}."
    return unjudged_notice(Unjudged("refused", reason))


def unusable_notice(problem: str) -> Notice:
    """The request to run the check again."""
    advice = "Update the branch from the default one, or reopen the pull request, to check again."
    body = f"### No verdict\n\n{code(problem)}\n\n{advice} {FREE}"
    return Notice("error", "No verdict: the examination is unusable", body)


DRAFT = Notice(
    "pending",
    "A draft is not judged",
    f"### No verdict yet\n\nMark it as ready for review to have its trial. {FREE}",
)
WITHDRAWN = Notice(
    "failure",
    "The acceptance is withdrawn",
    "### Withdrawn\n\nIt was accepted, then closed without a merge. If it is reopened, the same "
    "text is tested again for free, against what has been accepted since.",
)


def summarise(markdown: str) -> None:
    """Add to the step's summary, in a workflow."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(f"{markdown}\n")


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
