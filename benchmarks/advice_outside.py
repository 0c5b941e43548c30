"""Tables of another origin than the reference's, and the panel's scores on them.

Usage: python benchmarks/advice_outside.py FOLDER

FOLDER holds `classification/` and `regression/`, with tables of PMLB whose target is `target`.
Scores are kept in the user's cache as they finish. `advice.py` reads them from there.
"""

import sys
from pathlib import Path

import pandas as pd
import platformdirs
from lightgbm import LGBMClassifier, LGBMRegressor

from metafeatures.learners import learner_panel
from metafeatures.metadataset import BuildOptions, MetaDataset, TaskTable, score_tasks

TASKS = ("classification", "regression")
IN_THE_REFERENCE = {"optdigits"}
MOST_ROWS = 20_000
DEFAULTS = "lightgbm_defaults"
CACHE = platformdirs.user_cache_path("metafeatures") / "advice-benchmark"
OPTIONS = BuildOptions(store=CACHE / "results.sqlite", progress=sys.stderr.isatty())


def lightgbm_defaults(task):
    booster = LGBMClassifier if task == "classification" else LGBMRegressor
    return {DEFAULTS: booster(n_jobs=1, verbose=-1)}


def outside_tables(folder, task):
    for path in sorted(Path(folder, task).glob("*.tsv.gz")):
        if (name := path.name.removesuffix(".tsv.gz")) not in IN_THE_REFERENCE:
            table = pd.read_csv(path, sep="\t")
            table = table.sample(min(len(table), MOST_ROWS), random_state=0, ignore_index=True)
            yield TaskTable(name, table.drop(columns="target"), table["target"])


def outside_scores(folder, task):
    """The panel and LightGBM's defaults, scored as the reference's tasks are."""
    if not (CACHE / task).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        learners = learner_panel(task) | lightgbm_defaults(task)
        tables = list(outside_tables(folder, task))
        score_tasks(tables, task, learners=learners, options=OPTIONS).save(CACHE / task)
    return MetaDataset.load(CACHE / task)


if __name__ == "__main__":
    for task in TASKS:
        print(f"{task}: {len(outside_scores(sys.argv[1], task).tasks)} tables are scored.")
