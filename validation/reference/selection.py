"""Choose the reference's tasks from the corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from metafeatures.dataset import Task
from metafeatures.metadataset import BuildOptions
from metafeatures.running import ResultStore, result_key, run_tasks

from .corpus import cut_task, read_source
from .kinship import Sketch, families, near_copies, sketch
from .manifest import ManifestLine
from .screening import MIN_COLUMNS, MIN_ROWS, choose_task
from .splits import is_audit
from .tables import table_digest

TASK_TYPES: tuple[Task, ...] = ("classification", "regression")


def select_tasks(names: Sequence[str], options: BuildOptions) -> list[ManifestLine]:
    """At most one task of each type from each group of near copies: that of its largest table."""
    surveys = {name: survey for name, survey in _surveys(names, options).items() if survey}
    sketches = {name: Sketch(**survey["sketch"]) for name, survey in surveys.items()}
    copies, family = near_copies(sketches), families(sketches)
    chosen: dict[tuple[str, str], ManifestLine] = {}
    for name in sorted(surveys, key=lambda name: (-surveys[name]["cells"], name)):
        split = "audit" if is_audit(family[name]) else "gate"
        for track, task in surveys[name]["tasks"].items():
            entry = ManifestLine(
                track=track, task=track, table=name, family=family[name], split=split, **task
            )
            chosen.setdefault((track, copies[name]), entry)
    return list(chosen.values())


def _surveys(names: Sequence[str], options: BuildOptions) -> dict[str, Mapping[str, Any]]:
    modules = ("corpus", "kinship", "screening", "selection", "tables")
    rules = result_key([Path(__file__).with_name(f"{m}.py").read_text("utf-8") for m in modules])
    keys = {name: result_key("survey", name, rules) for name in names}
    with ResultStore(options.store) as store:
        stored = {} if options.force else store.get(keys.values())
        missing = [name for name in names if keys[name] not in stored]
        outcomes = run_tasks(_survey, missing, **options.workers)
        for outcome in tqdm(
            outcomes, "Choosing tasks", len(missing), unit="table", disable=not options.progress
        ):
            if outcome.failure:
                raise RuntimeError(
                    f"{outcome.item}: {outcome.failure.traceback or outcome.failure}"
                )
            store.put({keys[outcome.item]: outcome.value})
        stored = store.get(keys.values())
    return {name: stored[key] for name, key in keys.items()}


def _survey(name: str) -> dict[str, Any]:
    table = read_source(name)
    if len(table) < MIN_ROWS or table.shape[1] <= MIN_COLUMNS:
        return {}
    tasks = {}
    for task in TASK_TYPES:
        if choice := choose_task(table, task):
            content = cut_task(table, task, choice.target, choice.dropped, choice.n_rows)
            tasks[task] = {**asdict(choice), "digest": table_digest(content)}
    return {"sketch": asdict(sketch(table)), "cells": int(table.size), "tasks": tasks}
