"""List this project's features, or else the measures or the summaries."""

import argparse
import json
import sys
import textwrap

from tabulate import tabulate

from metafeatures.cli.commands import list as catalogue_list
from metafeatures.outputs import printable

from ..features.notebook import list_features

WIDEST_INPUTS = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    catalogue_list.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.summaries or args.measures:
        return catalogue_list.run(args)
    table = list_features(accepted=False).reset_index()
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    if not rows:
        print("There are no features yet. Start one: metafeatures new NAME", file=sys.stderr)
    elif args.format == "json":
        print(*map(json.dumps, rows), sep="\n")
    else:
        for row in rows:
            del row["description"]
            row["inputs"] = textwrap.shorten(", ".join(map(str, row["inputs"])), WIDEST_INPUTS)
            for key in "inputs", "author":
                row[key] = printable(row[key] or "")
        print(tabulate(rows, "keys", floatfmt=".2g"))
    return 0
