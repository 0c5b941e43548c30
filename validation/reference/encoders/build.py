"""The steps that rebuild the encoders track, and the advice that is learned from it."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from metafeatures.dataset import Dataset
from metafeatures.encoders.evidence import KEYS, WHOLE_TABLE, Evidence
from metafeatures.encoders.learning import learn_all_rules
from metafeatures.encoders.names import ADVISED, ANY_LEARNER, METRICS
from metafeatures.encoders.profiles import landmarks, open_columns, profile
from metafeatures.encoders.rules import save_rules
from metafeatures.errors import InputError
from metafeatures.metadataset import BuildOptions, MetaDataset, TaskTable

from ..manifest import read_manifest, write_manifest
from ..reference import Reference
from .design import TRACK, is_eligible, plan_trials, run_plans, swapped_columns
from .trials import N_REPEATS

_DECIMALS = 5


def build_encoder_scores(folder: Path, options: BuildOptions) -> None:
    """Score the encoders on those classification tasks where they can matter."""
    reference = Reference(folder)
    tables = list(filter(is_eligible, reference.tables("classification")))
    if not tables:
        raise InputError("No classification task has the rows and levels for the encoders track.")
    datasets = {table.name: Dataset(table.X, table.y, task="classification") for table in tables}
    plans = {name: plan_trials(open_columns(data)) for name, data in datasets.items()}
    records = by_repeat(run_plans(tables, plans, options))
    profiles = zip(*(_profiles(table, datasets[table.name]) for table in tables), strict=True)
    evidence = Evidence(records, *map(pd.concat, profiles))

    _gate_view(evidence, tables).save(folder / TRACK)
    evidence.save(folder / TRACK)
    entries = [replace(reference.manifest["classification"][t.name], track=TRACK) for t in tables]
    write_manifest(folder, [*(e for e in read_manifest(folder) if e.track != TRACK), *entries])


def build_rules(folder: Path) -> None:
    """Learn the rules from the track's stored scores and profiles."""
    if not (folder / TRACK).is_dir():
        raise InputError(f"The {TRACK} track has no scores yet. Run the scores step first.")
    save_rules(folder / TRACK, learn_all_rules(Evidence.load(folder / TRACK)))


def by_repeat(records: pd.DataFrame) -> pd.DataFrame:
    """The mean over the folds of each repeat. If one fold failed, the repeat has no score."""
    folds = records.groupby(KEYS)
    means = folds[[*METRICS, "width", "seconds"]].mean().round(_DECIMALS)
    failures = folds["failure"].max()
    means.loc[failures != "", list(METRICS)] = float("nan")
    return means.assign(failure=failures).reset_index()


def _profiles(table: TaskTable, data: Dataset) -> list[pd.DataFrame]:
    parts = [
        profile(data, "column")
        .loc[swapped_columns(open_columns(data))]
        .assign(family=table.family),
        profile(data, "dataset").set_axis([WHOLE_TABLE]).assign(family=table.family),
        landmarks(data).to_frame(WHOLE_TABLE).T,
    ]
    return [pd.concat({table.name: part}, names=KEYS[:2]) for part in parts]


def _gate_view(evidence: Evidence, tables: list[TaskTable]) -> MetaDataset:
    """Each encoder's AUC on the whole table, averaged over the four families of learners."""
    names = [table.name for table in tables]
    repeats = {
        repeat: pd.DataFrame(evidence.examples("dataset", ANY_LEARNER, "auc", repeat).scores, names)
        for repeat in range(N_REPEATS)
    }
    return MetaDataset.from_scores(
        "classification",
        pd.concat(repeats).swaplevel().sort_index().set_axis(ADVISED, axis=1).round(_DECIMALS),
        metric="auc",
        families={table.name: table.family or table.name for table in tables},
        audit={table.name: table.audit for table in tables},
    )
