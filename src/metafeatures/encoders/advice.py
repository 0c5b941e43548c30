"""Choose an encoder for each categorical column of a table, and say why."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pandas as pd

from metafeatures.dataset import Dataset
from metafeatures.dataset.schema import level_labels
from metafeatures.encoders.codebooks import MAX_ONE_HOT_WIDTH, indicators_beside_means
from metafeatures.encoders.columns import ColumnEncoders
from metafeatures.encoders.names import (
    ADVISED,
    ANY_LEARNER,
    BOTH,
    CLASS_METRICS,
    KINDS,
    METRICS,
    REGRESSION_METRIC,
    TWO_LEVELS,
    check_name,
    for_task,
)
from metafeatures.encoders.profiles import categorical_names, open_columns, profile
from metafeatures.encoders.rules import Rule, RuleSet, encoder_rules
from metafeatures.encoders.stand_ins import learner_kind, stand_ins
from metafeatures.encoders.trial import run_trial, trial_folds, winner
from metafeatures.errors import InputError, unknown_name

TryTop: TypeAlias = bool | Literal["quick"]


@dataclass(frozen=True, eq=False)
class Advice:
    """``columns`` gives each categorical column's number of levels, its encoder, and why."""

    columns: pd.DataFrame
    rules: RuleSet
    fired: list[Rule]
    trials: "pd.Series[float] | None"
    """The held-out score of each candidate, if they were tried. The rules' own is the first."""
    encoder: ColumnEncoders
    """Unfitted, for ``make_preprocessor``."""
    notes: list[str]


def advise(
    data: Dataset,
    learner: Any = ANY_LEARNER,
    *,
    level: str = "dataset",
    metric: str = "auc",
    overrides: Mapping[Any, str] | None = None,
    try_top: TryTop = "quick",
    find_rules: Callable[[str, str, str], RuleSet] = encoder_rules,
) -> Advice:
    """The advice that ``EncoderSelector`` follows, whose parameters these are."""
    if try_top not in (True, False, "quick"):
        raise InputError(f"try_top must be 'quick', True or False, not {try_top!r}.")
    if data.task == "unsupervised":
        raise InputError("Encoders are chosen to predict a target: give one.")
    check_name("metric", metric, METRICS if data.task == "regression" else CLASS_METRICS)
    metric = REGRESSION_METRIC if data.task == "regression" else metric
    rules = find_rules(learner_kind(learner), level, metric)
    fixed = _checked_overrides(data, overrides or {})
    fired = {name: rule for name, rule in _fire(rules, data, level).items() if name not in fixed}
    if (fired or fixed) and data.target.min() == data.target.max():
        raise InputError("Encoders are chosen to predict a target: give one that is not constant.")

    candidates, trials, notes = _candidates(fired, data), None, []
    chosen = own = next(iter(candidates.values()))
    if fired and try_top:
        if folds := trial_folds(data, try_top != "quick"):
            whole = {name: choices | fixed for name, choices in candidates.items()}
            if try_top == "quick" or isinstance(learner, str):
                trials = run_trial(folds, whole, _stand_ins_for(learner, data), metric)
            else:  # The user's own estimator may take any time to fit, and any number of threads.
                trials = run_trial(folds, whole, [learner], metric, n_threads=None)
            chosen = candidates[winner(trials, folds)]
        else:
            notes.append("The table has too few rows for a trial, so the rules chose alone.")

    picks = dict.fromkeys(categorical_names(data), (TWO_LEVELS, "at most two levels"))
    for name, rule in fired.items():
        why = f"rule {rules.rules.index(rule) + 1}: {rule.condition}"
        picks[name] = chosen[name], why if chosen[name] == own[name] else f"{why}; won the trial"
    picks |= {name: (encoder, "override") for name, encoder in fixed.items()}
    columns = pd.DataFrame(picks.values(), pd.Index(picks, name="column"), ["encoder", "why"])
    columns.insert(0, "levels", [len(each) for each in data.table.levels])
    orders = dict(zip(picks, map(level_labels, data.table.levels), strict=True))
    encoder = ColumnEncoders(dict(columns["encoder"]), orders, data.task, data.seed)
    as_given = columns.iloc[data.column_numbers[data.is_categorical].argsort()]
    return Advice(as_given, rules, list(fired.values()), trials, encoder, notes)


def _checked_overrides(data: Dataset, overrides: Mapping[Any, str]) -> dict[str, str]:
    for name, encoder in overrides.items():
        if str(name) not in categorical_names(data):
            raise unknown_name("categorical column", name, categorical_names(data))
        check_name("encoder", encoder, (*ADVISED, "drop"))
        if for_task(encoder, data.task) != encoder:
            raise InputError(f"Weight of evidence needs classes. Use 'target' for {name!r}.")
    return {str(name): encoder for name, encoder in overrides.items()}


def _fire(rules: RuleSet, data: Dataset, level: str) -> dict[str, Rule]:
    """The rule of each column whose encoder matters."""
    names = list(open_columns(data))
    fired = rules.fire(profile(data, level)) if names else []
    return dict(zip(names, fired if level == "column" else fired * len(names), strict=True))


def _candidates(fired: Mapping[str, Rule], data: Dataset) -> dict[str, dict[str, str]]:
    """Every column's first encoder, then every column's second, and so on, each under a name."""
    levels = {name: count for name, count in open_columns(data).items() if name in fired}
    room = indicators_beside_means(data.n_rows, levels.values())
    # Indicators that would fill memory give way to fewer of them, beside the levels' means.
    too_wide = {name for name, count in levels.items() if min(count, MAX_ONE_HOT_WIDTH) > room}
    shortlists = [
        [
            BOTH if encoder == "one_hot" and name in too_wide else for_task(encoder, data.task)
            for encoder in (rule.encoder, *rule.also_tried)
        ]
        for name, rule in fired.items()
    ]
    candidates: dict[str, dict[str, str]] = {}
    for place, encoders in enumerate(zip(*shortlists, strict=True), 1):
        choices = dict(zip(fired, encoders, strict=True))
        first, *others = set(choices.values())
        candidates.setdefault(f"mixture {place}" if others else first, choices)
    return candidates or {"": {}}


def _stand_ins_for(learner: Any, data: Dataset) -> list[Any]:
    kind, learners = learner_kind(learner), stand_ins(data.task, data.seed)
    return [learners[each] for each in KINDS if kind in (each, ANY_LEARNER)]
