"""Find measures and summaries by folder, and import only those that are asked for."""

import importlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, TypeVar

from metafeatures.catalogue.contributions import Contribution, Measure, Summary
from metafeatures.errors import MeasureError, unknown_name

C = TypeVar("C", bound=Contribution)


class CatalogueEntry(NamedTuple):
    """A module of the catalogue, not yet imported."""

    name: str
    group: str
    module: str
    path: Path


@cache
def measure_entries() -> dict[str, CatalogueEntry]:
    """Every measure, by name, in alphabetical order."""
    return _scan("metafeatures.measures", "[!_.]*/[!_.]*.py")


@cache
def summary_entries() -> dict[str, CatalogueEntry]:
    """Every summary, by name, in alphabetical order."""
    return _scan("metafeatures.summaries", "[!_.]*.py")


@cache
def groups() -> dict[str, tuple[str, ...]]:
    """The names of the measures in each group."""
    entries = measure_entries().values()
    return {
        group: tuple(entry.name for entry in entries if entry.group == group)
        for group in sorted({entry.group for entry in entries})
    }


@cache
def load_measure(name: str) -> Measure:
    """Import the measure of this name."""
    return _load(name, measure_entries(), Measure)


@cache
def load_summary(name: str) -> Summary:
    """Import the summary of this name."""
    return _load(name, summary_entries(), Summary)


def _scan(package: str, pattern: str) -> dict[str, CatalogueEntry]:
    root = Path(str(files(package)))
    entries: dict[str, CatalogueEntry] = {}
    for path in sorted(root.glob(pattern), key=lambda path: path.stem):
        if path.stem in entries:
            raise MeasureError(f"{path} and {entries[path.stem].path} share a name.")
        module = ".".join([package, *path.relative_to(root).with_suffix("").parts])
        entries[path.stem] = CatalogueEntry(
            path.stem, path.parent.name.replace("_", "-"), module, path
        )
    return entries


def _load(name: str, entries: dict[str, CatalogueEntry], kind: type[C]) -> C:
    noun = kind.__name__.lower()
    if name not in entries:
        raise unknown_name(noun, name, entries)
    found = getattr(importlib.import_module(entries[name].module), name, None)
    if not isinstance(found, kind):
        raise MeasureError(f"{entries[name].path} must define a @{noun} named {name}.")
    return found
