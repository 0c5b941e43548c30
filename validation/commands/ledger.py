"""Show the history of the gate's trials, or verify it.

Verifying replays every line, recomputes each level, verdict and wealth, and reads the stored values
of the accepted modules. The exit status is then 1 if anything differs.
"""

import argparse
import sys
from collections import Counter

from metafeatures.errors import InputError

from ..trials.ledger import Entry, Ledger
from ._options import add_ledger

OUTCOMES = {"prune": "pruned", "withdrawal": "withdrawn", "revision": "revised"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--verify", action="store_true", help="replay the ledger")
    add_ledger(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.verify and args.ledger.is_file()):
        ledger = Ledger(args.ledger)
        print(_table(ledger.entries), describe(ledger), sep="\n\n")
        return 0
    try:
        ledger = Ledger(args.ledger)
        for entry in ledger.accepted.values():
            ledger.values(entry)
    except InputError as error:
        print(f"Not verified: {error}", file=sys.stderr)
        return 1
    print(f"Verified. {describe(ledger)}")
    return 0


def describe(ledger: Ledger) -> str:
    """The ledger's state, in two lines."""
    counts = Counter(map(_outcome, ledger.entries))
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(counts.items()))
    return (
        f"On reference {ledger.opening.reference}: {outcomes or 'no trials'}.\n"
        f"The accepted set holds {len(ledger.accepted):,}. The wealth is "
        f"{ledger.account.wealth:.4f}, and the next trial's alpha {ledger.account.alpha:.2g}."
    )


def _outcome(entry: Entry) -> str:
    return entry.verdict or OUTCOMES[entry.kind]


def _table(entries: list[Entry]) -> str:
    rows = [("subject", "name", "outcome", "p", "alpha", "wealth", "author")]
    for entry in entries:
        p_value, alpha = ("" if x is None else f"{x:.2g}" for x in (entry.p_value, entry.alpha))
        author = "".join(filter(str.isprintable, entry.author or ""))
        wealth = f"{entry.wealth:.4f}"
        rows.append((entry.subject, entry.name, _outcome(entry), p_value, alpha, wealth, author))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
