"""Join scores, features, tables and families by the datasets' names."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from metafeatures.advice.results.aslib import is_scenario, read_scenario
from metafeatures.advice.results.features import encode_features, read_features
from metafeatures.advice.results.names import match_names, read_families
from metafeatures.advice.results.scores import read_scores
from metafeatures.batch.many import stream_rows
from metafeatures.batch.sources import Source
from metafeatures.errors import InputError, listed
from metafeatures.extraction.plan import Plan
from metafeatures.metadataset import BuildOptions, MeasureColumns, MetaDataset
from metafeatures.outputs import same_file

_COST = re.compile(
    r"(^|[^a-z])(error|err|r?mse|mae|mape|(log)?loss|brier|(run)?time|seconds|cost|par10)s?\b",
    re.IGNORECASE,
)


def gather_scores(scores: Any, metric: str | None, minimize: bool) -> tuple[MetaDataset, list[str]]:
    """A meta-dataset from a table, a file or an ASlib scenario, and doubts about its direction."""
    if is_scenario(scores):
        meta = read_scenario(Path(scores), metric)
        if minimize and not meta.minimize:
            raise InputError(f"The scenario says that {meta.metric} is to be maximised.")
        return meta, []
    if isinstance(scores, str | os.PathLike) and Path(scores).is_dir():
        raise InputError(f"{scores} is a folder, but no ASlib scenario: it has no description.txt.")
    runs, metric = read_scores(scores, metric)
    meta = replace(MetaDataset.from_scores("mixed", runs, metric=metric), minimize=minimize)
    if minimize or not _COST.search(metric.replace("_", " ")) or metric.startswith("neg"):
        return meta, []
    return meta, [f"A higher {metric} counts as better. If it is not, set minimize."]


def with_features(meta: MetaDataset, table: Any) -> MetaDataset:
    features = read_features(table)
    features.index = pd.Index(match_names(features.index, meta.tasks.index, "features"))
    values, columns = encode_features(features)
    return replace(meta, values=_join(meta, values), features={**meta.features, **columns})


def without_results(sources: Sequence[Source], results: Sequence[Any]) -> list[Source]:
    """The sources, less the files of results that lie in their folder."""
    files = [result for result in results if isinstance(result, str | os.PathLike)]

    def is_result(content: Any) -> bool:
        return isinstance(content, Path) and any(same_file(content, file) for file in files)

    return [source for source in sources if not is_result(source.content)]


def with_tables(
    meta: MetaDataset, sources: Sequence[Source], plan: Plan, options: BuildOptions
) -> MetaDataset:
    """`meta` with the measures of its datasets' tables. The tables need no target."""
    names = match_names((str(source.name) for source in sources), meta.tasks.index, "tables")
    store = None if options.force else options.store
    rows = list(stream_rows(sources, plan, store, options.workers, progress=options.progress))
    measured = [row.values for row in rows if row.values is not None]
    if failed := [row for row in rows if row.values is None]:
        raise InputError(
            f"Cannot measure {listed([str(row.name) for row in failed])}. {failed[0].error}"
        )
    values = pd.DataFrame([row.to_numpy(float) for row in measured], names, plan.names)
    values = values.dropna(axis=1, how="all")
    measures = {
        name: MeasureColumns(outputs, str(step.measure.version))
        for name, step in plan.steps.items()
        if (outputs := [output for output in step.outputs if output in values])
    }
    tasks = {row.attrs["table"]["task"] for row in measured}
    task: Any = tasks.pop() if len(tasks) == 1 else "mixed"
    return replace(meta, task=task, values=_join(meta, values), measures=measures)


def with_families(meta: MetaDataset, families: Any) -> MetaDataset:
    """A dataset that `families` does not name stands alone."""
    given = read_families(families, meta.tasks.index)
    # Given folds may split a family, which would then vouch for itself.
    tasks = meta.tasks.drop(columns="fold", errors="ignore")
    return replace(meta, tasks=tasks.assign(family=[given.get(name, name) for name in tasks.index]))


def without_unscored(meta: MetaDataset) -> tuple[MetaDataset, list[str]]:
    """`meta` less what offers no comparison, and notes that name it."""
    few = meta.scores.count(axis=1) < 2
    idle = meta.scores[~few].count() == 0
    if few.all():
        raise InputError("No dataset has the scores of two algorithms.")
    left_out = {
        "datasets with fewer than two scores": few.index[few],
        "algorithms without a score": idle.index[idle],
    }
    notes = [f"Left out {what}: {listed(names)}." for what, names in left_out.items() if len(names)]
    return replace(meta, repeat_scores=meta.repeat_scores.loc[:, ~idle]).subset(~few), notes


def _join(meta: MetaDataset, values: pd.DataFrame) -> pd.DataFrame:
    if len(shared := meta.values.columns.intersection(values.columns)):
        raise InputError(f"Rename these features, as others have their names: {listed(shared)}.")
    return pd.concat([meta.values, values.loc[meta.tasks.index]], axis=1).rename_axis("task")
