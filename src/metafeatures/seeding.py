"""Make a user's scikit-learn estimator give the same result each time."""

from typing import Any


def seeded(estimator: Any, seed: int) -> Any:
    """The estimator itself, with `seed` given to each part of it that has none."""
    settings = estimator.get_params().items()
    unset = [name for name, value in settings if name.endswith("random_state") and value is None]
    return estimator.set_params(**dict.fromkeys(unset, seed))
