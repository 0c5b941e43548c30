"""The scores of a meta-dataset: every learner on every table."""

import hashlib
import re
import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import cloudpickle
import pandas as pd

from metafeatures.dataset import Task
from metafeatures.errors import InputError, listed
from metafeatures.metadataset.metadataset import MetaDataset
from metafeatures.metadataset.tasks import BuildOptions, Request, TaskTable, compute_parts

PROTOCOL = 2
"""Raise it after a change to the folds, the preprocessing or a learner's code."""


def score_tasks(
    tables: Sequence[TaskTable],
    task: Task,
    *,
    learners: Mapping[str, Any] | None = None,
    scoring: Any = None,
    options: BuildOptions | None = None,
    **validation: Any,
) -> MetaDataset:
    """A meta-dataset of scores, without values yet.

    ``learners`` are scikit-learn estimators by name, by default the panel. They, ``scoring`` and
    ``validation`` (``encoder``, ``n_splits``, ``n_repeats``, ``seed``) go to
    ``cross_validated_scores``. A table on which a learner fails is left out, with a warning.
    The learners' own warnings are gathered, and each kind is given once, with its tables.
    """
    # Imported here so that loading a meta-dataset does not cost the import of scikit-learn.
    from metafeatures.learners import cross_validated_scores, learner_panel
    from metafeatures.learners.scoring import resolve_scorer

    learners = learner_panel(task) if learners is None else learners
    if not tables or not learners:
        raise InputError("A meta-dataset needs at least one table and one learner.")
    scorer = resolve_scorer(scoring, task)
    validate = partial(cross_validated_scores, task=task, scoring=scorer, **validation)
    versions = {
        name: hashlib.sha256(cloudpickle.dumps((learner, validate, PROTOCOL))).hexdigest()
        for name, learner in learners.items()
    }
    results, failures = compute_parts(
        partial(_score, validate, learners),
        tables,
        versions,
        options or BuildOptions(),
        f"{task} scores",
    )
    if not results:
        raise InputError(f"No table could be scored. {failures[0]}")
    for message in [*_take_warnings(results), *(f"Left out {failure}" for failure in failures)]:
        warnings.warn(message, stacklevel=2)
    return MetaDataset.from_scores(
        task,
        pd.concat({name: pd.DataFrame(found)[list(learners)] for name, found in results.items()}),
        metric=scoring if isinstance(scoring, str) else getattr(scorer, "__name__", "score"),
        families={table.name: table.family or table.name for table in tables},
        audit={table.name: table.audit for table in tables},
    )


def _score(validate: Any, learners: Mapping[str, Any], request: Request) -> dict[str, list[Any]]:
    """Each learner's scores, followed by the text of the warnings that the table gave rise to."""
    table = request.table
    with warnings.catch_warnings(record=True) as caught:
        scores = validate(table.X, table.y, {name: learners[name] for name in request.parts})
    if scores.isna().any(axis=None):
        raise ValueError(f"the score of {scores.columns[scores.isna().any()][0]} is undefined")
    texts = {f"{w.category.__name__}: {w.message}".strip().splitlines()[0] for w in caught}
    return {name: [*scores[name].tolist(), *sorted(texts)] for name in request.parts}


def _take_warnings(results: dict[str, dict[str, list[Any]]]) -> list[str]:
    """Leave only the scores in `results`, and give one line for each kind of warning."""
    kinds: dict[str, dict[str, str]] = {}
    for table, found in results.items():
        for learner, items in found.items():
            found[learner] = [item for item in items if not isinstance(item, str)]
            for text in items[len(found[learner]) :]:
                kinds.setdefault(re.sub(r"[\d\s.,e+-]+", "", text), {}).setdefault(table, text)
    return [f"On {listed(tables)}: {next(iter(tables.values()))}" for tables in kinds.values()]
