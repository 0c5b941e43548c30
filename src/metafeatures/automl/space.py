"""Configurations, and the space from which they are drawn.

A configuration is flat, as scikit-learn's parameters are::

    {"learner": "forest", "forest__max_features": 0.3, "preprocessing__encoding": "target"}
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri

from metafeatures.automl.models.base import Model

Configuration: TypeAlias = dict[str, Any]
Dimensions: TypeAlias = Mapping[str, Any]
"""By name, a list of values or a SciPy distribution."""

PREPROCESSING = "preprocessing"
MUTATION_RATE, MUTATION_STEP = 0.35, 0.7


@dataclass(frozen=True)
class Learner:
    """How to build a model from its settings, and the settings and preprocessing to search."""

    build: Callable[..., Model]
    dimensions: Dimensions = field(default_factory=dict)
    preprocessing: Dimensions = field(default_factory=dict)
    applies: Callable[[str, Mapping[str, Any]], bool] = lambda name, settings: True
    """Whether a setting has any effect, given the others."""
    kind: str = "any"
    """For encoder advice."""
    keeps_time: bool = False
    """Whether it makes do when time is short."""
    useful_rows: float = math.inf
    """When time is short, it gets no more."""


def section(configuration: Mapping[str, Any], owner: str) -> dict[str, Any]:
    """The settings of a learner or of the preprocessing, without their prefix."""
    prefix = f"{owner}__"
    return {k.removeprefix(prefix): v for k, v in configuration.items() if k.startswith(prefix)}


def prefixed(owner: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{owner}__{name}": value for name, value in settings.items()}


@dataclass(frozen=True)
class Space:
    """The learners, with the user's ``extra`` dimensions.

    ``fixed`` preprocessing takes the place of the learners' own dimensions for it.
    """

    learners: Mapping[str, Learner]
    extra: Dimensions = field(default_factory=dict)
    fixed: Mapping[str, Any] | None = None

    def draw(self, rng: np.random.Generator) -> Configuration:
        """A learner, uniformly, and then each of its dimensions."""
        name = _draw(list(self.learners), rng)
        drawn = {key: _draw(values, rng) for key, values in self._dimensions(name).items()}
        return self._finish({"learner": name} | drawn)

    def mutate(self, parent: Configuration, rng: np.random.Generator) -> Configuration:
        """A neighbour, in which about a third of the settings have moved."""
        child = dict(parent)
        for key, values in self._dimensions(parent["learner"]).items():
            if rng.random() < MUTATION_RATE:
                child[key] = _move(values, parent.get(key), rng)
        return self._finish(child)

    def adopt(self, entry: Configuration, rng: np.random.Generator) -> Configuration:
        """A portfolio's entry, with the user's dimensions drawn and their preprocessing."""
        if self.fixed is not None:
            entry = {k: v for k, v in entry.items() if not k.startswith(f"{PREPROCESSING}__")}
        drawn = {key: _draw(values, rng) for key, values in self._extra(entry["learner"]).items()}
        return self._finish(entry | drawn)

    def _dimensions(self, name: str) -> dict[str, Any]:
        learner = self.learners[name]
        tuned = prefixed(PREPROCESSING, learner.preprocessing) if self.fixed is None else {}
        return prefixed(name, learner.dimensions) | tuned | self._extra(name)

    def _extra(self, name: str) -> dict[str, Any]:
        owners = (f"{name}__", f"{PREPROCESSING}__")
        return {key: values for key, values in self.extra.items() if key.startswith(owners)}

    def _finish(self, configuration: Configuration) -> Configuration:
        name = configuration["learner"]
        settings, applies = section(configuration, name), self.learners[name].applies
        idle = prefixed(name, {key: None for key in settings if not applies(key, settings)})
        fixed = prefixed(PREPROCESSING, self.fixed or {})
        kept = {key: value for key, value in configuration.items() if key not in idle}
        return kept | {key: value for key, value in fixed.items() if key not in kept}


def _draw(values: Any, rng: np.random.Generator) -> Any:
    if hasattr(values, "rvs"):
        return _plain(values.rvs(random_state=rng))
    return values[rng.integers(len(values))]


def _move(values: Any, old: Any, rng: np.random.Generator) -> Any:
    if not hasattr(values, "ppf") or not isinstance(old, int | float):
        return _draw(values, rng)
    score = ndtri(np.clip(values.cdf(old), 0.02, 0.98)) + rng.normal(0, MUTATION_STEP)
    new = values.ppf(ndtr(score))
    return int(new) if hasattr(values, "pmf") else _plain(new)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
