"""What advice is worth on families of tables that it has not seen."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from metafeatures.advice.findings import Findings
from metafeatures.advice.forecast import Forecast
from metafeatures.advice.model import MIN_FAMILIES, RegretModel, complete_regrets
from metafeatures.arrays import Vector
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset, greedy_portfolio

N_FOLDS = 10
N_RESAMPLES = 2000
TRIED = (1, 3)
FEWEST_FAMILIES_TO_CLAIM = 10
_CHOOSERS = {
    "advisor": ["regret", "regret_low", "regret_high"],
    "best fixed": ["fixed_regret", "fixed_low", "fixed_high"],
    "random": ["random_regret", "random_low", "random_high"],
    "oracle": ["oracle_regret"] * 3,
}


def held_out(
    known: MetaDataset, new: MetaDataset, outputs: Sequence[str], *, quick: bool = False
) -> pd.DataFrame:
    """`judge`, for the forecasts of a model that is fitted on `known`."""
    model = RegretModel(known, outputs, quick=quick)
    return judge(model.forecasts(model.space.positions_of(new.values)), known, new)


def judge(forecasts: Iterable[Forecast], known: MetaDataset, new: MetaDataset) -> pd.DataFrame:
    """A row for each task of `new`, with the regret of what was chosen from `known` alone.

    `advice_N` is the least regret among the first N learners advised, `fixed_N` that among the
    greedy portfolio of N on `known`, and `random_N` its mean over all sets of N. `expected_N` is
    the regret that the advice foresaw. `covered_N` is the share of the first N whose regret is in
    its interval, and `covered` that of all. Every chooser passes over the runs that are missing.
    """
    learners, rows = known.scores.columns, []
    fixed = np.array(greedy_portfolio(complete_regrets(known)))
    for forecast, regrets in zip(forecasts, new.regrets[learners].to_numpy(), strict=True):
        ran = np.flatnonzero(~np.isnan(regrets))
        advised = ran[greedy_portfolio(forecast.regrets[:, ran], forecast.weights, max(TRIED))]
        usual = fixed[np.isin(fixed, ran)]
        low, high = forecast.interval()
        covered = (low <= regrets) & (regrets <= high)
        row = {"pick": learners[advised[0]], "fixed_pick": learners[usual[0]]}
        row["covered"] = covered[ran].mean()
        for n in TRIED:
            row[f"advice_{n}"] = regrets[advised[:n]].min()
            row[f"fixed_{n}"] = regrets[usual[:n]].min()
            row[f"random_{n}"] = _least_of_random(regrets[ran], n)
            row[f"expected_{n}"] = forecast.weights @ forecast.regrets[:, advised[:n]].min(axis=1)
            row[f"covered_{n}"] = covered[advised[:n]].mean()
        rows.append(row)
    return pd.DataFrame(rows, new.tasks.index).assign(family=new.families)


def cross_validate(
    meta: MetaDataset, outputs: Sequence[str], seed: int = 0, *, quick: bool = False
) -> pd.DataFrame:
    """`held_out` for every task, in the meta-dataset's own folds or else in folds of families."""
    families, names = pd.factorize(meta.families)
    if len(names) <= MIN_FAMILIES:
        raise InputError(f"Testing advice takes more than {MIN_FAMILIES} families of tables.")
    drawn = np.random.default_rng(seed).permutation(len(names))[families] % N_FOLDS
    folds = np.asarray(meta.tasks.get("fold", drawn))
    tests = (
        held_out(meta.subset(~is_held), meta.subset(is_held), outputs, quick=quick)
        for is_held in folds == np.unique(folds)[:, None]
    )
    return pd.concat(tests).loc[meta.tasks.index].assign(fold=folds)


def summarise(regrets: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The means of `judge`, and the share of the fixed choice's regret that advice closes.

    Intervals are 95%, by a paired bootstrap over families; `low` and `high` are for that share.
    """
    choosers = {"fixed": "fixed_", "advice": "", "random": "random_"}
    columns = [f"{chooser}_{n}" for n in TRIED for chooser in choosers]
    totals = regrets[columns].assign(tasks=1).groupby(regrets["family"]).sum()
    rng, sums = np.random.default_rng(seed), totals.to_numpy(float)
    draws = [sums[rng.integers(len(sums), size=len(sums))].sum(axis=0) for _ in range(N_RESAMPLES)]
    resampled = pd.DataFrame(draws, columns=totals.columns)
    rows = {}
    for n in TRIED:
        means: dict[str, float] = {}
        bounds: dict[str, float] = {}
        for chooser, prefix in choosers.items():
            means[f"{prefix}regret"] = regrets[f"{chooser}_{n}"].mean()
            bounds |= _bounds(prefix or "regret_", resampled[f"{chooser}_{n}"] / resampled["tasks"])
        with np.errstate(divide="ignore", invalid="ignore"):  # A fixed choice may have no regret.
            closed = 1 - np.float64(means["regret"]) / means["fixed_regret"]
        rows[n] = {
            **means,
            "oracle_regret": 0.0,
            "expected": regrets[f"expected_{n}"].mean(),
            "closed": closed,
            **_bounds("", 1 - resampled[f"advice_{n}"] / resampled[f"fixed_{n}"]),
            "coverage": regrets[f"covered_{n}"].mean(),
            **bounds,
        }
    return pd.DataFrame(rows).T.rename_axis("tried")


def evaluation(meta: MetaDataset, regrets: pd.DataFrame, seed: int = 0) -> Findings:
    """`summarise`, with the verdict in words and the choosers side by side."""
    figures = summarise(regrets, seed)
    first, sign = figures.iloc[0], 1 if meta.minimize else -1
    best = sign * float((sign * meta.scores).min(axis=1).mean())
    choosers = {}
    for name, columns in _CHOOSERS.items():
        regret, low, high = first[columns].tolist()
        choosers[name] = {"score": best + sign * regret, "regret": regret, "low": low, "high": high}
    missing = int(meta.scores.isna().to_numpy().sum())
    verdict = _verdict(first, regrets)
    if missing:
        verdict += (
            f" {missing:,} of {meta.scores.size:,} runs are missing; on each dataset, only the "
            "algorithms with a score could be chosen."
        )
    return Findings.of(figures, verdict, choosers=choosers, missing_runs=missing)


def _verdict(first: "pd.Series[float]", regrets: pd.DataFrame) -> str:
    usual, n_families = regrets["fixed_pick"].mode()[0], regrets["family"].nunique()
    if first["fixed_regret"] == 0:
        return f"The advice is no better than a fixed choice: nothing ever beats {usual}."
    low = f"{first['low']:z.0%}" if first["low"] >= -1 else "under -100%"
    closes = (
        f"On held-out datasets it closes {first['closed']:z.0%} of the gap between the best fixed "
        f"algorithm and the oracle (95% interval: {low} to {first['high']:z.0%})."
    )
    if first["low"] > 0 and n_families >= FEWEST_FAMILIES_TO_CLAIM:
        return f"The advice beats a fixed choice. {closes}"
    verdict = f"As far as these results show, the advice is no better than a fixed choice. {closes}"
    if n_families < FEWEST_FAMILIES_TO_CLAIM:
        return f"{verdict} {n_families} independent datasets are too few to tell."
    return f"{verdict} The fixed choice is {usual}."


def _bounds(prefix: str, resampled: "pd.Series[float]") -> dict[str, float]:
    return {
        f"{prefix}low": float(resampled.quantile(0.025, interpolation="lower")),
        f"{prefix}high": float(resampled.quantile(0.975, interpolation="higher")),
    }


def _least_of_random(regrets: Vector, n: int) -> float:
    """The mean, over every set of `n` learners, of the least regret in it."""
    n = min(n, len(regrets))
    sets_led = [math.comb(worse, n - 1) for worse in reversed(range(len(regrets)))]
    return float(np.sort(regrets) @ sets_led) / math.comb(len(regrets), n)
