"""Show the definition and settings of a measure or a summary."""

import argparse
import inspect

from metafeatures.catalogue import (
    Contribution,
    Measure,
    load_measure,
    load_summary,
    measure_entries,
    summary_entries,
)
from metafeatures.catalogue.curated import standing
from metafeatures.errors import unknown_name
from metafeatures.extraction.single import output_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a measure, a summary, or an output")


def run(args: argparse.Namespace) -> int:
    name = args.name.partition(".")[0]
    found: list[Contribution] = [load_measure(name)] if name in measure_entries() else []
    if name in summary_entries():
        found.append(load_summary(name))
    if not found:
        raise unknown_name("measure or summary", name, [*measure_entries(), *summary_entries()])
    print(*map(_page, found), sep="\n\n")
    return 0


def _page(contribution: Contribution) -> str:
    name = contribution.name
    if isinstance(contribution, Measure):
        entry, verdict = measure_entries()[name], standing("measure", name)
        facts = {
            "group": entry.group,
            "tasks": ", ".join(contribution.tasks),
            "cost": contribution.cost,
            "range": "{:g} to {:g}".format(*contribution.range),
            "outputs": ", ".join(output_names(name)),
        }
    else:
        entry, verdict, facts = summary_entries()[name], standing("summary", name), {}
    why_not = ": ".join(filter(None, (verdict.status, verdict.reason)))
    facts |= {
        "settings": ", ".join(f"{k}={v!r}" for k, v in contribution.hyperparameters.items()),
        "curated": "yes" if verdict.status == "curated" else f"no ({why_not})",
        "version": str(contribution.version),
        "reference": contribution.reference,
        "source": str(entry.path),
    }
    title = f"{name} ({type(contribution).__name__.lower()})"
    lines = [f"{key + ':':<11}{value}" for key, value in facts.items() if value]
    return "\n".join([title, "", inspect.getdoc(contribution.function) or "", "", *lines])
