"""A report as a contributor reads it: in a terminal, as JSON, or as a comment."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import asdict

from metafeatures.selection.sealed import FIRST_STAGE

from .examination import Check
from .guidance import Help
from .report import CLOSE_RESEMBLANCE, Report

CLOSE_FORECAST = 0.05
LONGEST_MESSAGE = 1500
WIDTH = 100


def all_checks(report: Report) -> list[Check]:
    """The examination's checks, then the test of added value if it was reached."""
    if report.verdict == "invalid":
        return list(report.examination.checks)
    if report.comparison:
        return [*report.examination.checks, report.comparison.check]
    test = Check("added_value", report.verdict == "accepted", _grounds(report))
    return [*report.examination.checks, test]


def advice(report: Report) -> str:
    """What to do next."""
    if report.verdict == "invalid":
        return "Mend the failed checks and run the check again. Nothing was tested or charged."
    if report.comparison and not report.comparison.kept:
        return "Mend the fix. If it measures something else, submit that under a new name."
    if report.verdict == "accepted":
        if (line := report.precedent or report.entry) and line.pull_request:
            return "Nothing: it is accepted, and a maintainer can merge it."
        if report.precedent:
            return "Nothing: it is in the accepted set."
        if report.entry and report.entry.kind != "trial":
            return "Submit it: a revision has no trial, and is free."
        if report.is_forecast:
            return "Submit it. Its trial must also hold on the sealed families, in fresh views."
        return "It adds to the accepted set, and can be submitted and merged."
    return _after_rejection(report)


def _after_rejection(report: Report) -> str:
    if not report.examination.is_curatable:
        return "Nothing: it stays in the catalogue, where users can ask for it by name."
    if not report.is_tested:
        return "Measure something that varies, and that is not a rescaling of what is accepted."
    if report.precedent and report.alpha and report.p_value_today <= report.alpha:
        return "It would add to today's accepted set. Ask a maintainer for a retrial."
    for key, correlation in report.resembles.items():
        if correlation >= CLOSE_RESEMBLANCE:
            return f"It mostly repeats the {key}. Aim at what that one misses."
    if report.is_forecast and report.p_value_today <= CLOSE_FORECAST:
        return "It is close, and a trial could go either way. Sharpen it where it helps most."
    for key in report.near_copies:
        return f"It mostly repeats the {key}, which is not curated either. Aim elsewhere."
    return (
        "Aim at something that the accepted set cannot see. Small variations of one idea are "
        "each a new trial, and lower the level for everyone."
    )


def as_json(report: Report) -> str:
    """One line of JSON."""
    examination = report.examination
    return json.dumps(
        {
            "verdict": report.verdict,
            "checks": [asdict(check) for check in all_checks(report)],
            "p_value": report.p_value,
            "alpha": report.alpha,
            "forecast": report.is_forecast,
            "open_p": report.open_p,
            "seed": examination.seed,
            "subject": examination.subject,
            "name": examination.name,
            "digest": examination.digest,
            "reference": examination.reference,
            "ledger": report.ledger,
            "tracks": {
                track: {
                    "p_value": result.test.p_value,
                    **asdict(result.test),
                    "held_out_r2_without": result.r2_without,
                    "held_out_r2_with": result.r2_with,
                }
                for track, result in report.tracks.items()
            },
            "resembles": dict(report.resembles),
            "near_copies": dict(report.near_copies),
            "helps": {track: help._asdict() for track, help in report.helps.items()},
            "seconds": examination.seconds,
            "advice": advice(report),
        }
    )


def as_table(report: Report) -> str:
    """Plain text for a terminal."""
    checks = all_checks(report)
    width = max(len(check.name) for check in checks) + 2
    rows = [
        _hanging(
            f"  {'ok' if check.passed else 'FAIL':6}{check.name:{width}}",
            tidy(check.message if check.line is None else f"Line {check.line}: {check.message}"),
        )
        for check in checks
    ]
    facts = [_hanging(f"{label + ':':16}", text) for label, text in _facts(report)]
    title = f"{report.examination.subject} {tidy(report.examination.name)}: {report.verdict}"
    title += _qualifier(report)
    return "\n".join([title, "", *rows, "", *facts])


def as_markdown(report: Report) -> str:
    """GitHub's Markdown. Whatever a contributor could have written is set as code."""
    examination = report.examination
    lines = [f"### {report.verdict.capitalize()}: {examination.subject} {code(examination.name)}"]
    lines[0] += _qualifier(report)
    lines += [*check_lines(all_checks(report)), ""]
    lines += [f"- **{label}:** {text}" for label, text in _facts(report, code)]
    return "\n".join(lines)


def check_lines(checks: Iterable[Check]) -> list[str]:
    """Markdown for each failed check and each that decides, then a list of the other passes."""
    lines, passed = [], []
    for check in checks:
        if check.passed and check.name not in ("added_value", "keeps_evidence", "version"):
            passed.append(code(check.name))
            continue
        where = "" if check.line is None else f" at line {check.line}"
        lines += ["", f"{code(check.name)} {'passed' if check.passed else '**failed**'}{where}:"]
        # An indented block cannot be closed from inside, as a fenced one can.
        lines += ["", textwrap.indent(_hanging("", tidy(check.message)), "    ")]
    return [*lines, "", f"Passed: {', '.join(passed)}."] if passed else lines


FORMATS: dict[str, Callable[[Report], str]] = {
    "table": as_table,
    "json": as_json,
    "markdown": as_markdown,
}


def code(text: str) -> str:
    """A Markdown code span, in which markup, mentions and links are inert."""
    text = " ".join(tidy(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _qualifier(report: Report) -> str:
    return " (a forecast)" if report.is_forecast else ""


def _grounds(report: Report) -> str:
    precedent, p_value, alpha = report.precedent, report.p_value, report.alpha
    if not report.examination.is_curatable:
        return "It cannot be curated, as it depends on how a table is laid out or scaled."
    if precedent and precedent.kind == "exclusion":
        return f"It is excluded from the curated set. {precedent.note}"
    if precedent and precedent.kind == "prune":
        why = precedent.note or f"p = {p_value:.2g} against the rest."
        return f"This text was accepted, then pruned: {why}"
    if precedent and precedent.kind == "revision":
        return "This text is on the ledger as a revision of an accepted one."
    if alpha is None or p_value is None or not (report.is_tested or precedent):
        return "It is constant, or a combination of accepted columns. No test is charged."
    relation = "at most" if p_value <= alpha else "above"
    grounds = f"p = {p_value:.2g} is {relation} alpha = {alpha:.2g}"
    if report.is_forecast:
        grounds += " on the open families. This is a forecast: a trial is decided on sealed ones"
    elif report.open_p is not None and report.open_p > FIRST_STAGE:
        grounds += " on the open families, so the sealed ones were not tried"
    elif report.open_p is not None:
        grounds += f" on the sealed families, after p = {report.open_p:.2g} on the open ones"
    earlier = " That is this text's verdict on the ledger, which stands." if precedent else ""
    return f"{grounds}.{earlier}"


def _facts(report: Report, quote: Callable[[str], str] = str) -> list[tuple[str, str]]:
    facts = []
    for track, result in report.tracks.items():
        text = (
            f"p = {result.test.p_value:.2g}; held-out R2 {result.r2_without:.3f} without it, "
            f"{result.r2_with:.3f} with it ({result.r2_with - result.r2_without:+.3f})"
        )
        if track in report.helps:
            text += f". {_help_text(report.helps[track], quote)}"
        facts.append((track.capitalize(), text))
    for label, others in ("Most like", report.resembles), ("Near copy of", report.near_copies):
        if others:
            alike = [f"{quote(key)} ({value:.2f})" for key, value in others.items()]
            remark = "; not curated, but open to a retrial" * (others is report.near_copies)
            facts.append((label, ", ".join(alike) + remark))
    if report.verdict != "invalid":
        facts.append(("Cost", f"{report.examination.seconds * 1000:,.2f} ms a table"))
        facts.append(("Ledger", quote(report.ledger)))
    return [*facts, ("What to do", advice(report))]


def _help_text(help: Help, quote: Callable[[str], str]) -> str:
    favoured, disfavoured = (" and ".join(side) for side in (help.favours, help.disfavours))
    text = f"A higher {quote(help.output)} favours {favoured} over {disfavoured}."
    if len(help.gains) < 2:
        return text
    best, *_, worst = (f"{kind} ({gain:+.3f})" for kind, gain in help.gains.items())
    return f"{text} It gains most on tables with {best}, and least with {worst}."


def tidy(text: str) -> str:
    """Shortened, and without what a terminal or a workflow's log would obey."""
    text = "".join(c if c == "\n" or c.isprintable() else " " for c in text)
    text = re.sub(r"(?<!\S):(?=:)|#(?=#\[)", r"\g<0> ", text)
    if len(text) > LONGEST_MESSAGE:
        text = f"{text[: LONGEST_MESSAGE // 2]} [...] {text[-LONGEST_MESSAGE // 2 :]}"
    return text


def _hanging(label: str, text: str) -> str:
    room = WIDTH - len(label)
    lines = [
        part
        for line in text.split("\n")
        for part in textwrap.wrap(line, room, break_long_words=False, break_on_hyphens=False)
    ]
    return label + f"\n{' ' * len(label)}".join(lines)
