"""Which measures tell the algorithms apart, by the gate's test of added value."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import chdtri, chndtrinc

from metafeatures.advice.findings import Findings
from metafeatures.advice.model import MOST_CONTRASTS, complete_regrets, leading_contrasts
from metafeatures.arrays import Integers, Matrix
from metafeatures.metadataset import MetaDataset
from metafeatures.selection.baseline import Baseline
from metafeatures.selection.blocks import normal_scores, to_block
from metafeatures.selection.investing import Investing
from metafeatures.selection.statistics import whitening
from metafeatures.selection.targets import Targets

FALSE_CLAIMS = 0.025
"""The chance of accepting any measure when none matters."""
MOST_ACCEPTED = 25
POWER, EXPLAINED = 0.8, 0.2
"""Enough datasets find, this often, a measure that explains this much of one contrast."""
_FAMILIES_PER_CONTRAST = 10


def advantages(meta: MetaDataset) -> Matrix:
    """Datasets x contrasts: how the algorithms differ from one another on each dataset.

    Centring means that a measure must help to choose, not just spot an easy dataset. Ranks over
    all cells tame disasters, and leave large differences larger than small ones.
    """
    regrets = complete_regrets(meta)
    leads = regrets.mean(axis=1, keepdims=True) - regrets
    leads = normal_scores(leads.round(12 - int(np.log10(regrets.max() or 1))).ravel())
    leads = leads.reshape(regrets.shape)
    most = int(np.clip(meta.families.nunique() // _FAMILIES_PER_CONTRAST, 3, MOST_CONTRASTS))
    contrasts = (leads - leads.mean(axis=0)) @ leading_contrasts(leads, most)
    return np.asarray(contrasts[:, contrasts.std(axis=0) > 1e-6])


def importance(meta: MetaDataset, measures: Mapping[str, list[str]]) -> Findings:
    """What `Advisor.importance` returns, for these measures and their columns in `meta`."""
    contrasts, n_families = advantages(meta), meta.families.nunique()
    level = min(Investing().open().alpha, FALSE_CLAIMS / len(measures))
    straight = {name: to_block(meta.values[of].to_numpy(float)) for name, of in measures.items()}
    bent = {name: _with_bends(straight[name], len(of)) for name, of in measures.items()}
    accepted: list[str] = []
    p_values = dict.fromkeys(measures, 1.0)
    if contrasts.size:
        accepted, p_values = _select(Targets(contrasts, meta.families), straight, bent, level)

    families, rows = pd.factorize(meta.families)[0], {}
    basis = _basis([bent[name] for name in accepted], len(contrasts))
    for name, block in bent.items():
        others = basis
        if name in accepted:
            others = _basis([bent[other] for other in accepted if other != name], len(block))
        share, low, high = _explained(block, others, contrasts, families)
        alone = _explained(block, basis[:, :0], contrasts, families)[0]
        rows[name] = (share, low, high, alone, p_values[name], name in accepted)
    table = pd.DataFrame.from_dict(
        rows, "index", columns=["importance", "low", "high", "alone", "p_value", "accepted"]
    )
    table = table.sort_values(["accepted", "importance", "p_value"], ascending=[False, False, True])
    needed = _families_needed(level, max(1, contrasts.shape[1]))
    verdict = _verdict(len(accepted), len(measures), n_families, needed)
    if not contrasts.size:
        verdict = "No measure can matter: the algorithms differ in the same way on every dataset."
    about = {"alpha": level, "enough": n_families >= needed, "datasets_needed": needed}
    return Findings.of(table.rename_axis("measure"), verdict, **about)


def _select(
    targets: Targets, straight: Mapping[str, Matrix], bent: Mapping[str, Matrix], level: float
) -> tuple[list[str], dict[str, float]]:
    """Accept the strongest measure until none passes, and drop those that later ones replace.

    Also gives each measure's p-value against the other accepted ones. Each is tried with and
    without its bends, at the price of doubling the p-value.
    """

    def test(names: list[str], beside: list[str]) -> dict[str, float]:
        baseline = Baseline(targets, {name: bent[name] for name in beside})
        return {
            name: min(1.0, *(2 * baseline.test(form[name]).p_value for form in (straight, bent)))
            for name in names
        }

    accepted: list[str] = []
    visited = set()  # Adding and dropping could go round in a circle.
    while True:
        kept = {n: test([n], [other for other in accepted if other != n])[n] for n in accepted}
        if max(kept.values(), default=0) > level:
            accepted.remove(max(kept, key=kept.__getitem__))
            continue
        rest = test([name for name in straight if name not in accepted], accepted)
        is_done = len(accepted) == MOST_ACCEPTED or frozenset(accepted) in visited
        if is_done or min(rest.values(), default=1) > level:
            return accepted, kept | rest
        visited.add(frozenset(accepted))
        accepted.append(min(rest, key=rest.__getitem__))


def _with_bends(block: Matrix, n_outputs: int) -> Matrix:
    """A measure may matter most at both of its ends."""
    squares = np.square(block[:, :n_outputs])
    return np.hstack([block, (squares - squares.mean(axis=0)) / 2])


def _basis(blocks: list[Matrix], n_rows: int) -> Matrix:
    columns = np.hstack([np.empty((n_rows, 0)), *blocks])
    return np.asarray(columns @ whitening(columns.T @ columns, n_rows))


def _explained(
    block: Matrix, others: Matrix, contrasts: Matrix, families: Integers
) -> tuple[float, float, float]:
    """The share of the variation that a block adds to a basis, less chance's; and its interval."""
    total = np.linalg.norm(contrasts)
    new = _basis([block - others @ (others.T @ block)], len(block))
    free = len(block) - 1 - others.shape[1] - new.shape[1]
    if not (new.size and total and free > 0):
        return 0.0, 0.0, 0.0 if free > 0 else 1.0
    left = (contrasts - others @ (others.T @ contrasts)) / total
    slopes = new.T @ left
    errors = (left - new @ slopes) * np.sqrt(len(block) / free)
    products = (new[:, :, None] * errors[:, None, :]).reshape(len(new), -1)
    by_family = pd.DataFrame(products).groupby(families).sum().to_numpy()
    size = np.sqrt(max(0.0, np.square(slopes).sum() - np.square(by_family).sum()))
    margin = 1.96 * np.linalg.norm(by_family @ slopes.ravel()) / (np.linalg.norm(slopes) or 1)
    return float(size**2), float(max(0, size - margin) ** 2), float(min(1, size + margin) ** 2)


def _families_needed(level: float, n_contrasts: int) -> int:
    shift = chndtrinc(chdtri(n_contrasts, level / 2), n_contrasts, 1 - POWER)
    return int(np.ceil((shift / -np.log1p(-EXPLAINED) + n_contrasts) / 10) * 10)


def _verdict(n_accepted: int, n_measures: int, n_families: int, needed: int) -> str:
    takes = (
        f"it takes about {needed:,} independent datasets to find a measure of moderate effect "
        f"among {n_measures:,}, and there are {n_families:,}."
    )
    if not n_accepted:
        if n_families < needed:
            return f"There are too few datasets to tell which measures matter: {takes}"
        return (
            f"None of the {n_measures:,} measures passes the gate's test, though {n_families:,} "
            "independent datasets are enough to find one of moderate effect."
        )
    found = f"The gate's test accepts {n_accepted} of the {n_measures:,} measures."
    if n_accepted == MOST_ACCEPTED:
        return f"{found} The search stops at that number."
    return f"{found} Others may have been missed: {takes}" if n_families < needed else found
