"""The MetaBags paper's two tables, on real data and on two regimes.

Usage: python benchmarks/metabags.py [--development] [--repeats N]

In each fold, all methods share one fit of the experts and their out-of-fold predictions, which
gives what fitting each would: `metabags_speed.py` checks that. A stopped run resumes.
"""

import argparse
import hashlib
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from metabags_tables import DEVELOPMENT, TEST, load, two_regimes
from scipy import stats
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.model_selection import RepeatedKFold
from sklearn.neighbors import KNeighborsRegressor

from metafeatures import MetaBagsRegressor, metabags
from metafeatures.metabags.bag import Described, grow_bag
from metafeatures.metabags.regressor import BAG_SETTINGS
from metafeatures.running import ResultStore, result_key
from metafeatures.validation.reference.reference import cache_folder

MAX_ROWS, N_FOLDS = 2000, 5
EXPERTS = ["svr", "pursuit", "forest", "boosting"]
ENSEMBLES = ["linear stack", "dynamic", "best", "one tree", "no landmarks"]
OTHERS = ["StackingRegressor", "convex stack", "plain"]
REGIMES = {f"regimes {seed}": partial(two_regimes, 1250, seed) for seed in range(2)}
PLAIN = {"max_samples": 0.1, "min_leaf": 5, "min_gain": 0.01, "blend": False}


def predictions_by_method(X, y, new):
    defaults = MetaBagsRegressor().get_params()
    transformer = metabags.RowMetaFeatures()
    transformer.set_params(**{name: defaults[name] for name in transformer.get_params()})
    known = transformer.fit_describe(X, y)
    asked = Described(*map(np.concatenate, zip(*transformer.describe(new), strict=True)))
    losses, each = (known.predictions - y[:, None]) ** 2, asked.predictions

    def bag(columns=slice(None), **changes):
        train, test = (rows._replace(features=rows.features[:, columns]) for rows in (known, asked))
        grown = grow_bag(train, y, **{name: defaults[name] for name in BAG_SETTINGS} | changes)
        return grown, grown.predict(test)

    encode = transformer.preprocessor_.transform
    local_losses = KNeighborsRegressor(20).fit(encode(X), losses).predict(encode(new))
    default, ours = bag()
    return dict(zip(EXPERTS, each.T, strict=True)) | {
        "linear stack": LinearRegression().fit(known.predictions, y).predict(each),
        "dynamic": each[np.arange(len(each)), local_losses.argmin(axis=1)],
        "best": each[:, losses.mean(axis=0).argmin()],
        "one tree": bag(n_trees=1, blend=False)[1],
        "no landmarks": bag(transformer.columns_["model"].isin(["", *EXPERTS]).to_numpy())[1],
        "MetaBags": ours,
        "StackingRegressor": RidgeCV().fit(known.predictions, y).predict(each),
        "convex stack": each @ default.stack,
        "plain": bag(**PLAIN)[1],
    }


def fold_errors(loaders, n_repeats):
    """Each method's RMSE, by table and fold."""
    sources = sorted(Path(metabags.__file__).parent.glob("*.py"))
    code = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    errors = {}
    with ResultStore(cache_folder() / "metabags.sqlite") as store:
        for name, loader in loaders.items():
            X, y = load(loader, MAX_ROWS)
            folds = RepeatedKFold(n_splits=N_FOLDS, n_repeats=n_repeats, random_state=0).split(X)
            for fold, (train, test) in enumerate(folds):
                if not store.get([key := result_key(code, name, MAX_ROWS, fold)]):
                    found = pd.DataFrame(
                        predictions_by_method(X.iloc[train], y[train], X.iloc[test])
                    )
                    store.put({key: (found.sub(y[test], axis=0).pow(2).mean() ** 0.5).to_dict()})
                errors[name, fold] = store.get([key])[key]
    return pd.DataFrame(errors).T


def verdict(differences):
    """Nadeau and Bengio's t-test, which allows for the overlap of the training sets."""
    n = len(differences)
    spread = np.sqrt((1 / n + 1 / (N_FOLDS - 1)) * differences.var())
    significant = abs(differences.mean()) > stats.t.ppf(0.975, n - 1) * spread
    return np.sign(differences.mean()) * significant


def print_paper_table(errors, rivals):
    means = errors.groupby(level=0, sort=False).mean()[[*rivals, "MetaBags"]]
    gaps = errors[means.columns].sub(errors["MetaBags"], axis=0)
    verdicts = gaps.groupby(level=0, sort=False).agg(verdict)
    cells = means.map("{:.4g}".format) + verdicts.map({1: " -", 0: "", -1: " +"}.get)
    cells.loc["Mean rank"] = means.rank(axis=1).mean().map("{:.2f}".format)
    print(cells.to_markdown(disable_numparse=True))
    print(f"Friedman p = {stats.friedmanchisquare(*means.to_numpy().T).pvalue:.1g}\n")


def print_summary(errors, regimes):
    means = errors.groupby(level=0).mean()
    ratios = means.rdiv(means["MetaBags"], axis=0).drop(columns="MetaBags")
    p_values = np.log(ratios).apply(lambda logs: stats.wilcoxon(logs).pvalue).sort_values()
    holm = (p_values * np.arange(len(p_values), 0, -1)).cummax().clip(upper=1)
    summary = {
        "Mean rank": means.drop(columns=OTHERS).rank(axis=1).mean().map("{:.2f}".format),
        "Median gain": (1 - ratios.median()).map("{:.1%}".format),
        "Mean gain": (1 - ratios.apply(stats.gmean)).map("{:.1%}".format),
        "Least gain": (1 - ratios.max()).map("{:.1%}".format),
        "Tables won": (ratios < 1).sum().map(str),
        "p": holm.map("{:.1g}".format),
        "Gain on regimes": (1 - regimes["MetaBags"] / regimes[ratios.columns]).map("{:.0%}".format),
    }
    table = pd.DataFrame(summary).loc[["MetaBags", *ENSEMBLES[::-1], *EXPERTS, *OTHERS]]
    print(table.fillna("").to_markdown(disable_numparse=True))
    hindsight = means["MetaBags"] / means[EXPERTS].min(axis=1)
    print(
        f"\nOver each table's best expert in hindsight: median gain {1 - hindsight.median():.1%},"
    )
    print(f"{(hindsight < 1).sum()} of {len(means)} tables won.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    errors = fold_errors(DEVELOPMENT if arguments.development else TEST, arguments.repeats)
    print_paper_table(errors, EXPERTS)
    print_paper_table(errors, ENSEMBLES)
    print_summary(errors, fold_errors(REGIMES, 1).mean())
