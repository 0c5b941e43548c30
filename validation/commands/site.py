"""Build the catalogue site from the modules, ledger and docs.

The site is static, and loads nothing from elsewhere. The docs, and the authors that the ledger does
not name, come from the clone of the repository in which the command runs.
"""

import argparse
import sys
from pathlib import Path

from ..pages.checkout import find_checkout
from ..pages.manual import Manual
from ..pages.site import site_pages, write_site
from ..reference import load_reference
from ..trials.ledger import Ledger
from ._options import add_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="OUTPUT_DIR", help="a new or empty folder, or an earlier site"
    )
    add_ledger(parser)


def run(args: argparse.Namespace) -> int:
    ledger = Ledger(args.ledger)
    if checkout := find_checkout():
        manual = Manual(checkout)
        documents, authors, notes = manual.documents, checkout.authors, manual.unlinked
    else:
        documents, authors = [], {}
        notes = ["This is not a clone of the repository, so the site has no manual."]
    pages = site_pages(ledger, load_reference(), documents, authors)
    write_site(pages, args.folder)
    done = f"Wrote {len(pages):,} pages. Open {args.folder / 'index.html'}"
    print(*notes, done, sep="\n", file=sys.stderr)
    return 0
