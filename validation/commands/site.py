"""Build the site: the manual, the catalogue and the trials.

The site is static, and loads nothing from elsewhere. The docs, and the authors that the ledger does
not name, come from the clone of the repository in which the command runs.
"""

import argparse
import os
import re
import sys
from pathlib import Path

from metafeatures.errors import InputError

from ..pages.checkout import find_checkout
from ..pages.site import build_site
from ..reference import load_reference
from ..trials.ledger import Ledger
from ._options import add_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="OUTPUT_DIR", help="a new or empty folder, or an earlier site"
    )
    parser.add_argument(
        "--repository",
        metavar="URL",
        help="the repository's address, for links to it (default: that of a GitHub Actions run)",
    )
    add_ledger(parser)


def run(args: argparse.Namespace) -> int:
    repository = (args.repository or _workflow_repository()).removesuffix("/")
    if repository and not re.fullmatch(r"https?://[\w.:/~%-]+", repository):
        raise InputError(f"The repository's address must be a web address, not {repository!r}.")
    ledger, checkout = Ledger(args.ledger), find_checkout()
    if checkout is None:
        print("This is not a clone of the repository, so the site has no manual.", file=sys.stderr)
    build_site(args.folder, ledger, load_reference(), checkout, repository)
    print(f"Wrote the site. Open {args.folder / 'index.html'}", file=sys.stderr)
    return 0


def _workflow_repository() -> str:
    server, name = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{name}" if server and name else ""
