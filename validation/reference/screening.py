"""From one table to at most one fair task of each type."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeRegressor

from metafeatures.running import result_key

from .corpus import MIN_CLASS_ROWS, sample_rows

MIN_ROWS, SCREENED_ROWS = 60, 1000
SIZES = (1000, 4000, 20_000)
MIN_COLUMNS, MAX_COLUMNS, MAX_CELLS = 2, 250, 1_200_000
FEW_CLASSES, MAX_CLASSES = 6, 30
MIN_DISTINCT_TARGETS = 15
_TARGETS_TRIED = 6
# Shares of the target's variance: explained by one column, and by the better of two quick models.
_GIVE_AWAY = {"classification": 0.9, "regression": 0.95}
_CHANCE, _SOLVED = 0.04, 0.97

_IDENTIFIER = re.compile(
    r"(?i:(.*[._ ])?(id|idx|index)([._ ].*)?|obs|subj|subject|patient|case|nr|row|rownames?|x\.\d"
    r"|unnamed.*|\.\.\.\d+)|.*[a-z](ID|Id)"
)
_OUTCOME = re.compile(
    r"y|.*(class|outcome|response|target|status|type|choice|surviv|death|died|diagnos|result"
    r"|price|wage|salary|score|yield|sales).*",
    re.IGNORECASE,
)
_CALENDAR = re.compile(
    r"(.*[._ ])?(year|yr|month|day|dob|week|quarter|wave)([._ ].*)?|.*(date|\.dt).*", re.IGNORECASE
)
_CODE = re.compile(
    r"county|country|state|sector|firm|school|district|region|industry|site|.*(code|fips)|zip",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Choice:
    """A target, the columns to leave out, and each number of rows to sample."""

    target: str
    dropped: list[str]
    sizes: list[int]


def choose_task(table: pd.DataFrame, task: str, *, many_classes: bool = False) -> Choice | None:
    """The first likely target that can be predicted, but not trivially, from the other columns."""
    usable = [name for name in table.columns if not _is_identifier(table[name])]
    priority = {name: _target_priority(table[name]) for name in usable}
    candidates = sorted((n for n in usable if not _CALENDAR.fullmatch(n)), key=priority.__getitem__)
    if many_classes:
        candidates = [name for name in candidates if table[name].nunique() > FEW_CLASSES]
    tried = 0
    for target in candidates:
        if tried == _TARGETS_TRIED:
            break
        y = sample_rows(table[[target]].dropna(), SCREENED_ROWS)[target]
        if not _suits(y, task) or (task == "regression" and _is_design(table[target])):
            continue
        tried += 1
        rows = table.loc[y.index]
        if kept := _fair_columns(rows[usable], target, task):
            return _choice(table, target, kept)
    return None


def further_task(table: pd.DataFrame, first: Choice | None) -> Choice | None:
    """A task of many classes, which are scarce, from a large table whose first task has few."""
    if not first or len(table) <= SCREENED_ROWS or table[first.target].nunique() > FEW_CLASSES:
        return None
    choice = choose_task(table, "classification", many_classes=True)
    return choice and replace(choice, sizes=[min(choice.sizes[-1], 2 * SCREENED_ROWS)])


def given_task(table: pd.DataFrame, target: str) -> Choice:
    """The task of a table that was published with its target."""
    varying = [str(name) for name, column in table.items() if column.nunique() > 1]
    varying.remove(target)
    return _choice(table, target, sorted(varying, key=result_key)[:MAX_COLUMNS])


def sample_sizes(n_rows: int, n_columns: int) -> list[int]:
    """As many rows as the limits allow, and each of `SIZES` that is under a quarter of that.

    >>> sample_sizes(3500, 10), sample_sizes(90_000, 10), sample_sizes(90_000, 200)
    ([3500], [1000, 4000, 20000], [1000, 6000])
    """
    most = min(n_rows, SIZES[-1], MAX_CELLS // n_columns)
    return [*(size for size in SIZES if 4 * size < most), most]


def _choice(table: pd.DataFrame, target: str, kept: list[str]) -> Choice:
    dropped = [name for name in table.columns if name not in {target, *kept}]
    return Choice(target, dropped, sample_sizes(int(table[target].count()), len(kept)))


def _is_identifier(column: "pd.Series[Any]") -> bool:
    levels = column.nunique()
    if _IDENTIFIER.fullmatch(str(column.name)) and levels > FEW_CLASSES:
        return True
    if column.dtype.kind != "f":
        return bool(levels > max(FEW_CLASSES, column.count() / 2))
    counts_rows = bool((column.diff().iloc[1:] == 1).all())
    return counts_rows and not _CALENDAR.fullmatch(str(column.name))


def _is_design(column: "pd.Series[Any]") -> bool:
    """Whether numbers were laid down and not measured: codes, a time axis or a balanced grid."""
    counts = column.value_counts()
    repeats = counts.mode().iloc[0]
    balanced = repeats > 2 and (counts == repeats).mean() >= 0.8
    steps = np.diff(np.sort(counts.index.to_numpy()))
    axis = counts.max() == 1 and np.isclose(steps, np.median(steps)).mean() >= 0.8
    return bool(balanced or axis or _CODE.fullmatch(str(column.name)))


def _target_priority(column: "pd.Series[Any]") -> tuple[bool, bool, bool, str]:
    """Names that suggest an outcome first, then few levels, then text, then an arbitrary order."""
    name, is_number = str(column.name), column.dtype.kind == "f"
    has_many_levels = not is_number and column.nunique() > FEW_CLASSES
    return not _OUTCOME.fullmatch(name), has_many_levels, is_number, result_key(name, len(column))


def _suits(y: "pd.Series[Any]", task: str) -> bool:
    if len(y) < MIN_ROWS:
        return False
    counts = np.bincount(pd.factorize(y)[0])
    if task == "classification":
        # Many different numbers are a quantity, and many places or firms are the units of a panel.
        may_be_many = y.dtype.kind != "f" and not _CODE.fullmatch(str(y.name))
        most = MAX_CLASSES if may_be_many else FEW_CLASSES
        return bool(2 <= len(counts) <= most and counts.min() >= MIN_CLASS_ROWS)
    if y.dtype.kind != "f" or len(counts) < MIN_DISTINCT_TARGETS or counts.max() > len(y) / 2:
        return False
    # If three rows hold most of the variance, a score says only which fold they fell in.
    squares = np.sort((y - y.mean()) ** 2)
    return bool(squares[-3:].sum() < squares.sum() / 2)


def _fair_columns(rows: pd.DataFrame, target: str, task: str) -> list[str]:
    """The columns to predict from, or none if the task is at chance or solved outright."""
    rows = rows.iloc[np.random.RandomState(0).permutation(len(rows))]
    if task == "classification":
        y = ranks = pd.get_dummies(pd.factorize(rows[target])[0]).to_numpy(dtype=float)
    else:
        y, ranks = rows[[target]].to_numpy(), rows[[target]].rank().to_numpy()
    kept = [
        name
        for name, column in rows.drop(columns=target).items()
        if column.nunique() > 1 and _explained_alone(column, ranks) < _GIVE_AWAY[task]
    ]
    names = sorted(map(str, kept), key=result_key)[:MAX_COLUMNS]
    if len(names) < MIN_COLUMNS or not _CHANCE < _quick_skill(rows[names], y) < _SOLVED:
        return []
    return names


def _explained_alone(column: "pd.Series[Any]", y: NDArray[np.float64]) -> float:
    """The share of y's variance that any function of one column explains, missing cells included.

    Rows that are neighbours in the column's order differ only by what it leaves unexplained, as in
    Chatterjee's rank correlation. The rows must come shuffled.
    """
    steps = np.diff(y[np.argsort(pd.factorize(column, sort=True)[0], kind="stable")], axis=0)
    return float(1 - (steps**2).mean(axis=0).sum() / (2 * y.var(axis=0).sum()))


def _quick_skill(X: pd.DataFrame, y: NDArray[np.float64]) -> float:
    """Out-of-fold R² of the best of a ridge regression, a coarse tree and a full tree."""
    blocks = []
    for _, column in X.items():
        if column.dtype.kind == "f":
            blocks.append(((column - column.mean()) / column.std()).fillna(0).to_numpy())
        else:
            codes = pd.factorize(column)[0] + 1
            blocks.append(codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:16])
    x, y = np.column_stack(blocks).astype(float), (y - y.mean(axis=0)) / y.std(axis=0).max()
    errors = np.zeros(3)
    for fold in range(3):
        test = np.arange(len(y)) % 3 == fold
        known, unseen = x[~test] - x[~test].mean(axis=0), x[test] - x[~test].mean(axis=0)
        weights = np.linalg.solve(known.T @ known + np.eye(x.shape[1]), known.T @ y[~test])
        predictions = [unseen @ weights + y[~test].mean(axis=0)]
        for leaf_rows in (max(5, len(y) // 30), 1):
            tree = DecisionTreeRegressor(min_samples_leaf=leaf_rows, random_state=0)
            predictions.append(tree.fit(known, y[~test]).predict(unseen).reshape(y[test].shape))
        errors += [((y[test] - predicted) ** 2).sum() for predicted in predictions]
    return float(1 - errors.min() / (y**2).sum())
