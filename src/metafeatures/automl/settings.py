"""Check an estimator's parameters, and turn them into a search space."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from metafeatures.automl import mlr3automl
from metafeatures.automl.learners import DEFAULT_LEARNERS, own_learner, slow_learners
from metafeatures.automl.preprocessing import CHOICES
from metafeatures.automl.space import PREPROCESSING, Dimensions, Learner, Space
from metafeatures.dataset import Task
from metafeatures.encoders.names import check_name
from metafeatures.errors import InputError, require_extra, unknown_name
from metafeatures.learners.training import name_estimators


@dataclass(frozen=True)
class Preset:
    """What stands in for the parameters that are left at None."""

    adaptive: bool
    """Whether the search plans its time, learns from its trials, and refits within the runtime."""
    ensemble_size: int
    timeout_share: float
    cv: float | None
    stability: Mapping[str, str]


PRESETS = {
    "default": Preset(True, 25, 0.4, None, {"imputation": "histogram", "encoding": "target"}),
    "mlr3automl": Preset(False, 1, 1 / 5, 1 / 3, mlr3automl.STABILITY),
}
PREPROCESSING_PRESETS = ("full", "stability", "none")
PORTFOLIOS = ("static", "nearest")
_RESERVED = ("constant", PREPROCESSING)


def check_parameters(parameters: Mapping[str, Any]) -> None:
    check_name("preset", parameters["preset"], list(PRESETS))
    if not hasattr(parameters["preprocessing"], "fit"):
        check_name("preprocessing", parameters["preprocessing"], PREPROCESSING_PRESETS)
    if parameters["portfolio"] is not None and not isinstance(parameters["portfolio"], list):
        check_name("portfolio", parameters["portfolio"], PORTFOLIOS)
    for kind, noun, names in (
        (Real, "number of seconds", ("runtime", "learner_timeout")),
        (Real, "number of bytes", ("memory_limit",)),
        (Integral, "whole number", ("max_trials", "ensemble_size")),
    ):
        for name in names:
            value = parameters[name]
            if value is not None and not (isinstance(value, kind) and 0 < float(value) < 1e18):
                raise InputError(f"{name} must be a positive {noun}, or None; got {value!r}.")
    if not (isinstance(share := parameters["min_share"], Real) and 0 < float(share) <= 1):
        raise InputError(f"min_share must be above 0 and at most 1; got {share!r}.")
    if not (isinstance(seed := parameters["seed"], Integral) and 0 <= int(seed) < 2**31 - 1000):
        raise InputError(f"seed must be a whole number from 0 to two billion; got {seed!r}.")
    for name in ("config_transform", "stop"):
        if parameters[name] is not None and not callable(parameters[name]):
            raise InputError(f"{name} must be a function, or None; got {parameters[name]!r}.")


def make_space(
    task: Task, preset: Preset, wanted: Any, extra: Dimensions | None, preprocessing: Any
) -> tuple[Space, list[str]]:
    """The space, and the names of the learners in it that no portfolio knows."""
    usual = DEFAULT_LEARNERS if preset.adaptive else mlr3automl.learners(task)
    known = usual | slow_learners(task)
    named = name_estimators(list(usual) if wanted is None else wanted, task, "learner", str.lower)
    learners = {name: _learner(name, given, known) for name, given in named.items()}
    if not preset.adaptive and isinstance(named.get("boosting"), str):
        require_extra("xgboost", "mlr3automl")
    for key, values in (extra or {}).items():
        _check_dimension(key, values, named, preprocessing)
    preset_name = preprocessing if isinstance(preprocessing, str) else None
    fixed = {"full": None, "stability": preset.stability}.get(preset_name or "", {})
    others = [name for name in learners if learners[name] is not usual.get(name)]
    return Space(learners, extra or {}, fixed), others


def _learner(name: str, given: Any, known: Mapping[str, Learner]) -> Learner:
    if name in _RESERVED or "__" in name:
        raise InputError(f"A learner cannot be called {name!r}. Choose another name.")
    if not isinstance(given, str):
        return own_learner(given)
    check_name("learner", given, list(known))
    if name != given:
        raise InputError(f"A built-in learner keeps its name: call {name!r} {given!r}.")
    return known[given]


def _check_dimension(key: str, values: Any, learners: Mapping[str, Any], steps: Any) -> None:
    owner, _, setting = key.partition("__")
    owners = {**learners, PREPROCESSING: steps}
    if not setting:
        raise InputError(f"Name a dimension as LEARNER__SETTING, not as {key!r}.")
    check_name("learner", owner, list(owners))
    if not (hasattr(values, "rvs") or (hasattr(values, "__len__") and len(values))) or isinstance(
        values, str | Mapping | set
    ):
        raise InputError(f"Give {key!r} a list of values or a SciPy distribution, not {values!r}.")
    if not isinstance(owners[owner], str):
        if setting not in (settings := owners[owner].get_params()):
            raise unknown_name(f"setting of {owner}", setting, settings)
    elif owner == PREPROCESSING:
        check_name(
            "setting of preprocessing", setting, [] if steps == "none" else [*CHOICES, "pca"]
        )
        for value in values if setting in CHOICES else ():
            check_name(setting, value, CHOICES[setting])
