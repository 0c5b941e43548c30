"""Show the history of the gate's trials, or verify it.

Verifying replays every line, recomputes each level, verdict and wealth, and reads the stored values
of the accepted modules. Replaying a file runs it on the views of its recorded trial, and recomputes
that trial's p-value. The exit status is then 1 if anything differs.
"""

import argparse
import math
import sys
from collections import Counter
from pathlib import Path

from metafeatures.errors import InputError

from ..checks.runner import MEMORY_LIMIT, TIME_LIMIT
from ..checks.source import Source
from ..finding import find_project
from ..github.branch import export_ledger
from ..project import Project
from ..trials.feedback import as_table
from ..trials.ledger import Ledger, LedgerEntry
from ._options import NEWEST, add_ledger, chosen_ledger

REPLAY_TOLERANCE = 0.01  # Another machine's rounding can break a few ties differently.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--verify", action="store_true", help="replay the ledger")
    action.add_argument("--replay", type=Path, metavar="PATH", help="repeat this file's trial")
    action.add_argument(
        "--export", type=Path, metavar="FILE", help="copy it to a new file, with its values beside"
    )
    add_ledger(parser, NEWEST)


def run(args: argparse.Namespace) -> int:
    project = find_project()
    if args.export and args.export.exists():
        raise InputError(f"{args.export} exists already.")
    if args.replay:
        with chosen_ledger(args, project) as ledger:
            return _replay(project, ledger, args.replay)
    if not args.verify or (args.ledger and not args.ledger.is_file()):
        with chosen_ledger(args, project) as ledger:
            if args.export:
                export_ledger(ledger, args.export)
            else:
                print(_table(ledger.entries), end="\n\n")
            print(describe(ledger))
        return 0
    try:
        with chosen_ledger(args, project) as ledger:
            for entry in ledger.accepted.values():
                ledger.values(entry)
    except InputError as error:
        print(f"Not verified: {error}", file=sys.stderr)
        return 1
    print(f"Verified. {describe(ledger)}")
    return 0


def describe(ledger: Ledger) -> str:
    """The ledger's state, in three lines."""
    counts = Counter(entry.outcome for entry in ledger.entries)
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(counts.items()))
    return (
        f"On reference {ledger.opening.reference}: {outcomes or 'no trials'}.\n"
        f"The accepted set holds {len(ledger.accepted):,}. The wealth is "
        f"{ledger.account.wealth:.4f}, and the next trial's alpha {ledger.account.alpha:.2g}.\n"
        f"This is {ledger.label}."
    )


def _replay(project: Project, ledger: Ledger, path: Path) -> int:
    digest = Source.read(path).digest
    trials = [entry for entry in ledger.entries if (entry.kind, entry.digest) == ("trial", digest)]
    if not trials:
        raise InputError(f"The ledger has no trial of the text in {path}.")
    trial = trials[-1]
    earlier = ledger.before(trial)
    examination = project.examine(
        path, earlier, time_limit=TIME_LIMIT, memory_limit=MEMORY_LIMIT, seed=trial.seed
    )
    report = project.open_judge(earlier).judge(examination, retrial=True)
    if report.p_value is None or trial.p_value is None:
        print(as_table(report))
        return 1
    agrees = math.isclose(report.p_value, trial.p_value, rel_tol=REPLAY_TOLERANCE)
    print(
        f"The {trial.key} {'replays' if agrees else 'does not replay'}: "
        f"p = {report.p_value:.4g} now, and {trial.p_value:.4g} on the ledger."
    )
    return int(not agrees)


def _table(entries: list[LedgerEntry]) -> str:
    rows = [("subject", "name", "outcome", "p", "alpha", "wealth", "author")]
    for entry in entries:
        p_value, alpha = ("" if x is None else f"{x:.2g}" for x in (entry.p_value, entry.alpha))
        author = "".join(filter(str.isprintable, entry.author or ""))
        wealth = f"{entry.wealth:.4f}"
        rows.append((entry.subject, entry.name, entry.outcome, p_value, alpha, wealth, author))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
