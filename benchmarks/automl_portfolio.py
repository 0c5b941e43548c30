"""Rebuild the loss table from which AutoML's portfolio is learned.

    python benchmarks/automl_portfolio.py

Tasks come from the reference's gate split, one of a family. They are taken in turn from those that
each learner of its panel wins, so that the table holds more than the commonest kind of task. Each
is cut afresh from its source, to up to 3,000 rows, and scored on a holdout or on three folds.
"""

import json
import warnings
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
from automl_ablations import as_problem
from automl_candidates import candidates
from automl_tables import FOLDER
from tqdm import tqdm

from metafeatures.automl.evaluation import Evaluator, Request
from metafeatures.automl.learners import DEFAULT_LEARNERS
from metafeatures.automl.portfolio import FORMAT_VERSION
from metafeatures.automl.problem import make_folds
from metafeatures.running import ResultStore, result_key
from metafeatures.validation.reference import load_reference
from metafeatures.validation.reference.corpus import cut_task, read_source
from metafeatures.validation.reference.tables import decode_table

TASKS, MIN_ROWS, MAX_ROWS, HOLDOUT_FROM = 50, 200, 3000, 1000
OUTPUT = Path(__file__).parents[1] / "src" / "metafeatures" / "automl" / "losses.json"


def chosen_tasks(track):
    usable = ~track.audit & (track.values["nr_inst"] >= MIN_ROWS)
    scores = track.scores[usable].sample(frac=1, random_state=0)
    scores = scores[~track.families[scores.index].duplicated()]
    turns = zip_longest(*scores.groupby(scores.idxmax(axis=1)).groups.values())
    return sorted(islice(filter(None, chain(*turns)), TASKS))


def measure(entry):
    content = cut_task(read_source(entry.table), entry.track, entry.target, entry.dropped, MAX_ROWS)
    _, problem = as_problem(*decode_table(content), entry.track == "regression")
    folds = make_folds(problem, 1 / 3 if len(problem.y) > HOLDOUT_FROM else 3, None, 0)
    ideal = problem.ideal_response(np.concatenate([fold.validation for fold in folds]))
    evaluate, losses = Evaluator(problem, folds, DEFAULT_LEARNERS), []
    for configuration in candidates():
        losses.append(None)
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            errors = evaluate(Request(0, configuration, seconds=5)).response - ideal
            losses[-1] = float(f"{np.square(errors).sum(axis=1).mean():.5g}")
    return {"rows": len(problem.y), "losses": losses}


def main():
    reference, configurations = load_reference(), list(candidates())
    lines = [f'{{"format": {FORMAT_VERSION},', '"configurations": [']
    lines += [",\n".join(map(json.dumps, configurations)) + "]"]
    with ResultStore(FOLDER / "results.sqlite") as store:
        for task in ("classification", "regression"):
            rows = []
            for name in tqdm(chosen_tasks(reference.tracks[task]), task):
                key = result_key(task, name, configurations)
                if not store.get([key]):
                    store.put({key: measure(reference.manifest[task][name])})
                rows.append(f"{json.dumps(name)}: {json.dumps(store.get([key])[key])}")
            lines += [f', "{task}": {{', ",\n".join(rows) + "}"]
    OUTPUT.write_text("\n".join(lines) + "}\n")


if __name__ == "__main__":
    main()
