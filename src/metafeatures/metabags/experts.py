"""The regressors that MetaBags chooses between."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.pipeline import Pipeline

from metafeatures.errors import InputError
from metafeatures.learners.preprocessing import on_standard_target
from metafeatures.metabags.pursuit import ProjectionPursuitRegressor
from metafeatures.metabags.support_vectors import SupportVectorRegressor
from metafeatures.seeding import seeded

_ROWS_PER_TREE = 20_000  # Of the forest, whose time and memory would otherwise have no bound.


def default_experts(n_rows: int, *, seed: int = 0) -> dict[str, Any]:
    """The paper's four kinds of expert by name, unfitted, and sized for ``n_rows`` rows."""
    forest = RandomForestRegressor(
        max_features=0.5,
        max_samples=_ROWS_PER_TREE / n_rows if n_rows > _ROWS_PER_TREE else None,
        random_state=seed,
    )
    boosting = HistGradientBoostingRegressor(
        learning_rate=0.06,
        max_iter=200,
        max_leaf_nodes=int(np.clip(np.sqrt(n_rows) / 3, 4, 63)),
        min_samples_leaf=int(np.clip(n_rows / 100, 3, 20)),
        max_features=0.5,
        early_stopping=False,
        random_state=seed,
    )
    # Trees lose splits when the target has a large offset or a tiny spread.
    return {
        "svr": SupportVectorRegressor(seed=seed),
        "pursuit": ProjectionPursuitRegressor(seed=seed),
        "forest": on_standard_target(forest),
        "boosting": on_standard_target(boosting),
    }


def named_experts(experts: Any, seed: int) -> dict[str, Any]:
    """Seeded copies of a dict of regressors, or of a list of them or of (name, regressor) pairs."""
    items = list(experts.items()) if isinstance(experts, Mapping) else experts
    if not (isinstance(items, list | tuple) and items):
        raise InputError(f"experts must be a list or dict of regressors, not {experts!r}.")
    pairs = [item if _is_pair(item) else (_class_name(item), item) for item in items]
    counts, seen = Counter(name for name, _ in pairs), Counter[str]()
    named = {}
    for name, expert in pairs:
        is_estimator = all(hasattr(expert, method) for method in ("fit", "predict", "get_params"))
        if isinstance(expert, type) or not is_estimator or is_classifier(expert):
            raise InputError(f"An expert must be a regressor, such as Ridge(), not {expert!r}.")
        seen[name] += 1
        label = f"{name}_{seen[name]}" if counts[name] > 1 else str(name)
        named[label] = seeded(clone(expert), seed)
    if len(named) < len(pairs):
        raise InputError("Several experts have the same name. Rename them.")
    return named


def _is_pair(item: object) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2


def _class_name(expert: Any) -> str:
    return _class_name(expert[-1]) if isinstance(expert, Pipeline) else type(expert).__name__
