"""Make a user's scikit-learn estimator give the same result each time."""

from typing import Any

from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder


def seeded(estimator: Any, seed: int) -> Any:
    """The estimator itself, with `seed` given to each part of it that has none."""
    settings = estimator.get_params().items()
    unset = [name for name, value in settings if name.endswith("random_state") and value is None]
    estimator.set_params(**dict.fromkeys(unset, seed))
    for part in (estimator, *estimator.get_params().values()):
        # Where TargetEncoder takes no seed itself, it takes one through its folds.
        takes_none = isinstance(getattr(part, "random_state", ""), str)
        if isinstance(part, TargetEncoder) and takes_none and isinstance(part.cv, int):
            part.set_params(cv=KFold(part.cv, shuffle=True, random_state=seed))
    return estimator
