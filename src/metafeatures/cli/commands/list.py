"""List the measures or the summaries."""

import argparse
import json
import shutil
import sys
import textwrap

from tabulate import tabulate

from metafeatures.catalogue import (
    curated_measures,
    curated_summaries,
    load_summary,
    measure_entries,
    summary_entries,
)
from metafeatures.extraction.plan import make_plan

NARROWEST_DEFINITION = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "measures", nargs="*", metavar="SET", help="all (the default), curated, standard or groups"
    )
    parser.add_argument("--summaries", action="store_true", help="list the summaries instead")
    parser.add_argument(
        "--format", choices=("table", "json"), default="table", help="of the output"
    )


def run(args: argparse.Namespace) -> int:
    rows = _summaries() if args.summaries else _measures(args.measures or "all")
    if args.format == "json":
        print(*map(json.dumps, rows), sep="\n")
        return 0
    cells = [row | {"curated": "yes" if row["curated"] else ""} for row in rows]
    if sys.stdout.isatty():
        rest = tabulate([row | {"definition": ""} for row in cells], "keys").index("definition")
        width = max(shutil.get_terminal_size().columns - rest, NARROWEST_DEFINITION)
        for row in cells:
            row["definition"] = textwrap.shorten(str(row["definition"]), width, placeholder="...")
    print(tabulate(cells, "keys"))
    return 0


def _measures(request: str | list[str]) -> list[dict[str, object]]:
    measures = [step.measure for step in make_plan(request).steps.values()]
    entries, curated = measure_entries(), curated_measures()
    return [
        {
            "measure": measure.name,
            "group": entries[measure.name].group,
            "cost": measure.cost,
            "curated": measure.name in curated,
            "definition": measure.headline,
        }
        for measure in sorted(measures, key=lambda each: (entries[each.name].group, each.name))
    ]


def _summaries() -> list[dict[str, object]]:
    curated = curated_summaries()
    return [
        {"summary": name, "curated": name in curated, "definition": load_summary(name).headline}
        for name in summary_entries()
    ]
