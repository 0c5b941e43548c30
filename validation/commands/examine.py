"""Run the checks on the module that a branch adds or fixes.

It compares HEAD with the base, runs the one module that differs, and writes its checks and values
for the judge. After any other change, it runs the accepted modules that could have moved. It gives
no verdict. The exit status is 1 if a check fails, or if the branch adds a module together with
other changes.
"""

import argparse
from pathlib import Path

from metafeatures.errors import InputError

from ..finding import find_checkout
from ..github.branch import newest_ledger
from ..github.change import Module, OtherChange, Refused, classify
from ..github.clone import Clone
from ..github.draws import Draw
from ..github.examining import examine_module, examine_other_change
from ..github.notices import annotate, refusal_notice, show_findings, summarise
from ..project import Project, modules
from ..trials.feedback import check_lines, code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--base", default="main", metavar="REVISION", help="what it merges into (default: main)"
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("build/examination"),
        metavar="FOLDER",
        help="for the judge's files (default: %(default)s)",
    )
    parser.add_argument(
        "--trial", metavar="DRAW", help="what `draw` printed: run its module, and not HEAD's"
    )


def run(args: argparse.Namespace) -> int:
    project, draw = find_checkout(), Draw.parse(args.trial) if args.trial else None
    clone = Clone(project.root)
    if not (base := clone.find(f"{args.base}^{{commit}}")):
        raise InputError(f"There is no commit {args.base}.")
    if draw:
        clone.fetch_commit(draw.commit)
    match classify(clone, project, base, draw.commit if draw else "HEAD"):
        case Module() as module:
            return _examine_module(project, module, args.output, draw.seed if draw else None)
        case OtherChange() as change:
            return _examine_other_change(project, change, args.output)
        case Refused() as refused:
            body = refusal_notice(refused).body
            print(body)
            summarise(body)
            return 1


def _examine_module(project: Project, module: Module, output: Path, seed: int | None) -> int:
    with newest_ledger(project) as ledger:
        # Other open pull requests, and this one's earlier texts, are for the judge to weigh.
        merged = modules(project).keys() - ({module.key} if module.old_text is None else set())
        examination = examine_module(project, module, ledger.merged_only(merged), output, seed)
    annotate(module.path, examination.checks)
    summarise("\n".join([f"### Checks of {code(module.path)}", *check_lines(examination.checks)]))
    n_passed = sum(check.passed for check in examination.checks)
    print(f"The {module.key} passed {n_passed} of {len(examination.checks)} checks.")
    return int(not examination.conforms)


def _examine_other_change(project: Project, change: OtherChange, output: Path) -> int:
    with newest_ledger(project, prefer_branch=True) as ledger:
        merged = ledger.merged_only(modules(project))
        findings = examine_other_change(project, change, merged, output)
    outcome = f"It is not one module. Among the accepted ones, {len(findings)} finding(s)."
    summarise(f"### Checks\n\n{outcome}")
    show_findings(findings, project.root)
    print(outcome)
    return int(bool(findings))
