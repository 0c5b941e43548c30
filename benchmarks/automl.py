"""AutoML beside its peers and plain baselines, on one core, on tables outside the reference.

    taskset -c 0 python benchmarks/automl.py --peers PYTHON [--run SYSTEM ...] [--development]

PYTHON is that of an environment with `flaml[automl]`, or with `autogluon.tabular`, its three
boosting libraries and PyTorch. Their XGBoosts clash, so `--run` each peer with its own.
Results are stored in the cache folder as they finish, so a stopped run resumes.
"""

import argparse
import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from automl_tables import FOLDER, tables
from tabulate import tabulate

from metafeatures.running import ResultStore, result_key

SECONDS = 30
MARGIN_POINTS, MARGIN_PERCENT = 0.1, 0.5  # Of AUC or accuracy, and of RMSE.
SYSTEMS = {
    "default": ("ours", {}),
    "default, 15 s": ("ours", {"seconds": SECONDS / 2}),
    "mlr3automl preset": ("ours", {"preset": "mlr3automl"}),
    "LightGBM": ("boosting", {}),
    "forest": ("forest", {}),
    "FLAML": ("flaml", {}),
    "AutoGluon best": ("autogluon", {"presets": "best_quality"}),
    "AutoGluon medium": ("autogluon", {"presets": "medium_quality"}),
}
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def measure(name, kind, system, settings, peers=None):
    python = peers if system in ("flaml", "autogluon") else sys.executable
    script = Path(__file__).with_name("automl_systems.py")
    settings = json.dumps({"seconds": SECONDS} | settings)
    command = [python, script, FOLDER / name, kind, system, settings]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | ONE_THREAD)
    if done.returncode:
        return {"error": done.stderr[-2000:]}
    return json.loads(done.stdout.splitlines()[-1])


def results(index, run, peers):
    """A row for each table and system that has been run. Those in ``run`` are run if need be."""
    rows = {}
    with ResultStore(FOLDER / "results.sqlite") as store:
        for label in dict.fromkeys([*run, *SYSTEMS]):
            for name, kind in index["kind"].items():
                key = result_key(name, SYSTEMS[label])
                if label in run and not store.get([key]):
                    store.put({key: measure(name, kind, *SYSTEMS[label], peers)})
                    print(label, name, store.get([key])[key], file=sys.stderr)
                if found := store.get([key]):
                    rows[name, label] = found[key]
    return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=["name", "system"]))


def compare(scores, kinds, system, rival):
    """On how many tables ``system`` is better, equal and worse, and by how much on average."""
    ours, theirs = scores[system], scores[rival]
    is_error = kinds == "regression"
    gain = 100 * (ours - theirs).where(~is_error, 1 - ours / theirs).round(9)
    means = gain.groupby(kinds).mean()
    margin = is_error.map({False: MARGIN_POINTS, True: MARGIN_PERCENT})
    return {
        "better": (gain > 0).sum(),
        "equal": (gain == 0).sum(),
        "worse": (gain < 0).sum(),
        "clearly worse": (gain < -margin).sum(),
        "AUC": f"{means['binary']:+.2f}",
        "accuracy": f"{means['multiclass']:+.2f}",
        "RMSE, median": f"{-gain[is_error].median():+.1f}%",
    }


def report(index, found):
    scores, seconds = (found[part].unstack().loc[index.index] for part in ("score", "seconds"))
    systems = [label for label in SYSTEMS if label in scores]
    show = partial(tabulate, headers="keys", tablefmt="github")
    print(show(index[["kind", "rows", "columns"]].join(scores[systems]), floatfmt="#.4g"), "\n")
    times = seconds[systems].agg(["median", "max"]).T.assign(failures=scores.isna().sum())
    print(show(times, floatfmt=".3g"), "\n")
    for system in (label for label in systems if label.startswith("default")):
        rivals = [label for label in systems if not label.startswith("default")]
        rows = {rival: compare(scores, index["kind"], system, rival) for rival in rivals}
        table = pd.DataFrame(rows).T.rename_axis(f"{system} against")
        print(show(table, disable_numparse=True), "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--run", nargs="*", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--development", action="store_true")
    args = parser.parse_args()
    index = tables("development" if args.development else "test")
    report(index, results(index, args.run, args.peers))


if __name__ == "__main__":
    main()
