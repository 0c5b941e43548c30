"""Choose an encoder for each categorical column of a table, and say why."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from metafeatures.dataset import Dataset
from metafeatures.dataset.schema import level_labels
from metafeatures.encoders.columns import ColumnEncoders
from metafeatures.encoders.names import ADVISED, ANY_LEARNER, TWO_LEVELS, check_name
from metafeatures.encoders.profiles import categorical_names, open_columns, profile
from metafeatures.encoders.rules import RuleSet, encoder_rules
from metafeatures.encoders.trying import score_candidates
from metafeatures.errors import InputError, unknown_name

N_CANDIDATES = 3
MEASURED_ROWS = 1000
_FAMILY_MARKS = {
    "forest": ("RandomForest", "ExtraTrees", "XGBRF"),
    "boosting": ("GradientBoosting", "LGBM", "XGB", "CatBoost"),
    "linear": ("sklearn.linear_model", "LinearSV", "LinearDiscriminant"),
    "knn": ("KNeighbors", "RadiusNeighbors"),
}


@dataclass(frozen=True, eq=False)
class Advice:
    """``columns`` gives each categorical column's number of levels, encoder and rule."""

    columns: pd.DataFrame
    family: str
    rules: RuleSet
    encoder: ColumnEncoders
    """Unfitted, for ``make_preprocessor``."""
    notes: list[str]
    trials: "pd.Series[float] | None" = None
    """The cross-validated score of each candidate, if they were tried."""


def advise(
    data: Dataset,
    learner: Any = ANY_LEARNER,
    *,
    level: str = "dataset",
    metric: str = "auc",
    overrides: Mapping[Any, str] | None = None,
    try_top: bool = False,
) -> Advice:
    """The advice that ``EncoderSelector`` follows, whose parameters these are."""
    family = learner_family(learner)
    rules, levels = encoder_rules(family, level, metric), open_columns(data)
    fixed = _checked_overrides(data, overrides or {})
    free = [name for name in levels if name not in fixed]
    if data.task == "unsupervised" or (len(data.classes) == 1 and (free or fixed)):
        raise InputError("Encoders are chosen to predict a target: give one that is not constant.")

    picks = dict.fromkeys(categorical_names(data), (TWO_LEVELS, "at most two levels"))
    if free:
        fired = rules.fire(profile(data, level))
        for name, rule in zip(levels, fired * (len(levels) // len(fired)), strict=True):
            why = f"rule {rules.rules.index(rule) + 1}: {rule.condition}"
            picks[name] = _for_task(rule.encoder, data), why
    picks |= {name: (encoder, "override") for name, encoder in fixed.items()}
    columns = pd.DataFrame(picks.values(), pd.Index(picks, name="column"), ["encoder", "why"])
    columns.insert(0, "levels", [len(each) for each in data.table.levels])
    notes = _caveats(data, learner, family) if free else []
    as_given = columns.iloc[data.column_numbers[data.is_categorical].argsort()]
    advice = Advice(as_given, family, rules, _encoder(data, columns), notes)
    return _tried(advice, data, free, learner, metric) if try_top and free else advice


def learner_family(learner: Any) -> Any:
    """The family of an estimator, or of a pipeline's last step. A name is returned as it is."""
    if not hasattr(learner, "fit"):
        return learner
    while hasattr(learner, "steps"):
        learner = learner.steps[-1][1]
    lineage = " ".join(f"{kind.__module__}.{kind.__name__}" for kind in type(learner).__mro__)
    found = (name for name, marks in _FAMILY_MARKS.items() if any(m in lineage for m in marks))
    return next(found, ANY_LEARNER)


def _checked_overrides(data: Dataset, overrides: Mapping[Any, str]) -> dict[str, str]:
    for name, encoder in overrides.items():
        if str(name) not in categorical_names(data):
            raise unknown_name("categorical column", name, categorical_names(data))
        check_name("encoder", encoder, (*ADVISED, "drop"))
        if _for_task(encoder, data) != encoder:
            raise InputError(f"Weight of evidence needs classes. Use 'target' for {name!r}.")
    return {str(name): encoder for name, encoder in overrides.items()}


def _for_task(encoder: str, data: Dataset) -> str:
    return "target" if encoder == "woe" and data.task == "regression" else encoder


def _encoder(data: Dataset, columns: pd.DataFrame) -> ColumnEncoders:
    orders = dict(zip(categorical_names(data), map(level_labels, data.table.levels), strict=True))
    return ColumnEncoders(dict(columns["encoder"]), orders, data.task, data.seed)


def _caveats(data: Dataset, learner: Any, family: str) -> list[str]:
    caveats = {
        "The rules were learned on classification and are untested on regression, where "
        "'target' stands in for 'woe'.": data.task == "regression",
        f"{type(learner).__name__} is in none of the four families, so it gets the rules that did "
        "best on their average.": family == ANY_LEARNER and not isinstance(learner, str),
        f"The rules were learned on tables of up to {MEASURED_ROWS:,} rows.": (
            data.n_rows > MEASURED_ROWS
        ),
    }
    return [caveat for caveat, applies in caveats.items() if applies]


def _tried(advice: Advice, data: Dataset, free: list[str], learner: Any, metric: str) -> Advice:
    """Cross-validate the rules' choice and the encoders that best complement it; keep the best."""
    advised = advice.columns.loc[free]
    first = advised["encoder"].iloc[advised["levels"].argmax()]
    others = [e for e in advice.rules.complements[first] if _for_task(e, data) == e]
    candidates = {"rules": advice.columns}
    for encoder in others[: N_CANDIDATES - 1]:
        candidates[encoder] = advice.columns.copy()
        candidates[encoder].loc[free, ["encoder", "why"]] = encoder, "best of three tried"

    encoders = {name: _encoder(data, columns) for name, columns in candidates.items()}
    scores = score_candidates(data, encoders, learner, metric)
    best = candidates[str(scores.idxmax())]
    return replace(advice, columns=best, encoder=_encoder(data, best), trials=scores)
