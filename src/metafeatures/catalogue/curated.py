"""The part of the catalogue that the gate accepted."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from metafeatures.catalogue.contributions import source_digest
from metafeatures.catalogue.registry import measure_entries, summary_entries


@cache
def curated_measures() -> tuple[str, ...]:
    """The names of the measures that `extract` computes by default."""
    paths = {name: entry.path for name, entry in measure_entries().items()}
    return tuple(members(paths, "measure", _shipped_ledger()[1:]))


@cache
def curated_summaries() -> tuple[str, ...]:
    """The names of the summaries that `extract` applies by default."""
    opening, *lines = _shipped_ledger()
    paths = {name: entry.path for name, entry in summary_entries().items()}
    chosen = {*opening["summaries"], *members(paths, "summary", lines, opening["shelved"])}
    return tuple(name for name in paths if name in chosen)


def members(
    paths: Mapping[str, Path],
    subject: str,
    lines: Iterable[Mapping[str, Any]],
    shelved: Iterable[str] = (),
) -> list[str]:
    """The modules, given by name, that a ledger's lines have not put out.

    One that the ledger has not heard of is in, because a newcomer is merged only once it is
    accepted. For the same reason, a pull request's rejection counts against its own text alone.
    """
    out = set(shelved)
    for line in lines:
        name = line["name"]
        if line["subject"] != subject or name not in paths:
            continue
        if line["kind"] == "revision" or line.get("verdict") == "accepted":
            out.discard(name)
        elif not line.get("pull_request") or _is_about(line, paths[name]):
            out.add(name)
    return [name for name in paths if name not in out]


def _is_about(line: Mapping[str, Any], path: Path) -> bool:
    return bool(line["digest"] == source_digest(path.read_bytes()))


@cache
def _shipped_ledger() -> list[dict[str, Any]]:
    ledger = files("metafeatures.validation").joinpath("ledger.jsonl").read_bytes()
    return list(map(json.loads, ledger.splitlines()))
