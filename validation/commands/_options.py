"""The option that the gate's commands have in common."""

import argparse
from pathlib import Path

from ..trials.ledger import SHIPPED_LEDGER


def add_ledger(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ledger",
        type=Path,
        default=SHIPPED_LEDGER,
        metavar="FILE",
        help="the ledger to use (default: the package's)",
    )
