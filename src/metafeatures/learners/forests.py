"""Random forests and extremely randomised trees."""

from typing import Any

from sklearn import ensemble

_SETTINGS: dict[str, dict[str, Any]] = {
    "RandomForestClassifier": {"min_samples_leaf": 2},
    "RandomForestRegressor": {"min_samples_leaf": 3, "max_features": 0.4},
    "ExtraTreesClassifier": {},
    "ExtraTreesRegressor": {"min_samples_leaf": 2, "max_features": 0.7},
}
MAX_LEAVES = 50_000


def forest(task: str, *, extra_trees: bool = False, seed: int = 0, **settings: Any) -> Any:
    """scikit-learn's forest of 100 trees, which grow until they would have `MAX_LEAVES` leaves."""
    kind = "ExtraTrees" if extra_trees else "RandomForest"
    kind += "Classifier" if task == "classification" else "Regressor"
    usual = {"random_state": seed, "min_weight_fraction_leaf": 1 / MAX_LEAVES, **_SETTINGS[kind]}
    return getattr(ensemble, kind)(**usual | settings)
