"""The regressors that MetaBags chooses between."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingRegressor

from metafeatures.errors import InputError
from metafeatures.learners.forests import forest
from metafeatures.learners.preprocessing import on_standard_target
from metafeatures.learners.training import name_estimators
from metafeatures.metabags.pursuit import ProjectionPursuitRegressor
from metafeatures.metabags.support_vectors import SupportVectorRegressor
from metafeatures.seeding import seeded

_ROWS_PER_TREE = 20_000  # Of the forest, whose time and memory would otherwise have no bound.


def default_experts(n_rows: int, *, seed: int = 0) -> dict[str, Any]:
    """The paper's four kinds of expert by name, unfitted, and sized for ``n_rows`` rows."""
    trees = forest(
        "regression",
        max_features=0.5,
        min_samples_leaf=1,
        max_samples=_ROWS_PER_TREE / n_rows if n_rows > _ROWS_PER_TREE else None,
        seed=seed,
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
        "forest": on_standard_target(trees),
        "boosting": on_standard_target(boosting),
    }


def named_experts(experts: Any, seed: int) -> dict[str, Any]:
    """Seeded copies of a dict of regressors, or of a list of them or of (name, regressor) pairs."""
    named = name_estimators(experts, "regression", "expert")
    if words := [expert for expert in named.values() if isinstance(expert, str)]:
        raise InputError(f"Each expert must be an estimator instance, and {words[0]!r} is not.")
    return {name: seeded(clone(expert), seed) for name, expert in named.items()}
