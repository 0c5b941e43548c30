"""What advice is worth on families of tables that it has not seen."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from metafeatures.advice.model import MIN_FAMILIES, GapModel, gaps_to_best
from metafeatures.arrays import Matrix
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset

N_FOLDS = 10
N_RESAMPLES = 2000
TRIED = (1, 3)


def held_out(known: MetaDataset, new: MetaDataset, outputs: Sequence[str]) -> pd.DataFrame:
    """A row for each task of `new`, with the regret of what was chosen from `known` alone.

    `advice_N` is the least gap among the first N learners advised, and `fixed_N` that among the N
    that do best together on `known`. `expected_N` is the regret that the advice foresaw.
    `covered_N` is the share of the first N whose gap is in its interval, and `covered` that of all.
    """
    model, learners = GapModel(known, outputs), known.scores.columns
    known_gaps = gaps_to_best(known.scores.to_numpy())
    fixed = {n: _best_together(known_gaps, n) for n in TRIED}
    rows = []
    all_gaps = gaps_to_best(new.scores[learners].to_numpy())
    for (_, values), gaps in zip(new.values[list(outputs)].iterrows(), all_gaps, strict=True):
        forecast = model.forecast(model.space.place(values).position)
        advised = gaps[learners.get_indexer(forecast.index)]
        _, low, high, so_far = forecast.to_numpy().T
        covered = (low <= advised) & (advised <= high)
        row = {"covered": covered.mean()}
        for n in TRIED:
            row[f"advice_{n}"], row[f"fixed_{n}"] = advised[:n].min(), gaps[fixed[n]].min()
            row[f"covered_{n}"], row[f"expected_{n}"] = covered[:n].mean(), so_far[:n][-1]
        rows.append(row)
    return pd.DataFrame(rows, new.tasks.index).assign(family=new.families)


def cross_validate(meta: MetaDataset, outputs: Sequence[str], seed: int = 0) -> pd.DataFrame:
    """`held_out` for every task, in folds of whole families."""
    families, names = pd.factorize(meta.families)
    if len(names) <= MIN_FAMILIES:
        raise InputError(f"Testing advice takes more than {MIN_FAMILIES} families of tables.")
    folds = np.random.default_rng(seed).permutation(len(names))[families] % N_FOLDS
    return pd.concat(
        held_out(meta.subset(folds != fold), meta.subset(folds == fold), outputs)
        for fold in np.unique(folds)
    )


def summarise(regrets: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The means of `held_out`, and the share of the fixed choice's regret that advice closes.

    `low` and `high` bound that share at 95%, by a paired bootstrap over families.
    """
    totals = regrets.groupby("family").sum()
    draws = np.random.default_rng(seed).integers(len(totals), size=(N_RESAMPLES, len(totals)))
    rows = {}
    for n in TRIED:
        advice, fixed = totals[f"advice_{n}"].to_numpy(), totals[f"fixed_{n}"].to_numpy()
        with np.errstate(divide="ignore", invalid="ignore"):  # A fixed choice may have no regret.
            closed = 1 - advice.sum() / fixed.sum()
            resampled = pd.Series(1 - advice[draws].sum(axis=1) / fixed[draws].sum(axis=1))
        rows[n] = {
            "fixed_regret": fixed.sum() / len(regrets),
            "regret": advice.sum() / len(regrets),
            "expected": regrets[f"expected_{n}"].mean(),
            "closed": closed,
            "low": resampled.quantile(0.025, interpolation="lower"),
            "high": resampled.quantile(0.975, interpolation="higher"),
            "coverage": regrets[f"covered_{n}"].mean(),
        }
    return pd.DataFrame(rows).T.rename_axis("tried")


def _best_together(gaps: Matrix, n: int) -> list[int]:
    choices = map(list, combinations(range(gaps.shape[1]), min(n, gaps.shape[1])))
    return min(choices, key=lambda choice: gaps[:, choice].min(axis=1).mean())
