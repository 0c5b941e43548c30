"""Which trial comes next: a portfolio, and then passes of Hyperband.

Each batch depends only on the batches before it, never on the order in which their trials ended,
so any number of workers gives the same search.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from metafeatures.automl.archive import CONSTANT, Archive, Trial
from metafeatures.automl.budget import MIN_ROWS, Budget
from metafeatures.automl.evaluation import Request
from metafeatures.automl.hyperband import ETA, brackets
from metafeatures.automl.space import Configuration, Space
from metafeatures.errors import InputError
from metafeatures.running import WAIT

Proposal: TypeAlias = tuple[Configuration, float]
"""A configuration, and the share of the rows to try it on."""

MIN_DRAWS = 8
MUTATED_SHARE = 0.6
FIRST_ROWS = 5_000
LEADERS, LEAST_FAVOUR = 3, 0.25
ATTEMPTS = 20


@dataclass(eq=False)
class Schedule:
    """Yields requests, and is told of their ends through ``running``.

    If ``adaptive``, it mutates good configurations, repeats none, and plans for the time left.
    """

    space: Space
    archive: Archive
    budget: Budget
    rng: np.random.Generator
    adaptive: bool
    min_share: float
    max_trials: int | None = None
    transform: Callable[[Configuration], Configuration] | None = None
    stop: Callable[[pd.DataFrame], bool] | None = None
    running: dict[int, Trial] = field(default_factory=dict)
    _proposed: set[str] = field(default_factory=set)
    _settled: list[Trial] = field(default_factory=list)
    _count: int = 0
    _is_over: bool = False

    def requests(self, portfolio: Iterable[Proposal]) -> Iterator[Any]:
        first = [(self.space.adopt(entry, self.rng), share) for entry, share in portfolio]
        first = [proposal for proposal in first if self._is_new(*proposal)]
        if self.adaptive and self.budget.runtime:
            yield from self._hurried(first)
        else:
            yield from self._batch(first, "portfolio")
        while not self._is_over:
            before = self._count
            yield from self._hyperband()
            if self._count == before or not (self.budget.runtime or self.max_trials or self.stop):
                return

    def _hurried(self, portfolio: list[Proposal]) -> Iterator[Any]:
        """Time may not allow it all: try each learner, then favour those in the ensemble."""
        names = [entry["learner"] for entry, _ in portfolio]
        is_early = [at < LEADERS or names.index(name) == at for at, name in enumerate(names)]
        early = list(compress(portfolio, is_early))
        if early and self.budget.n_rows > 8 * FIRST_ROWS:
            early.insert(0, (early[0][0], FIRST_ROWS / self.budget.n_rows))  # A model, quickly.
        yield from self._batch(early, "portfolio")
        favour = dict.fromkeys([*names, CONSTANT], LEAST_FAVOUR)
        for trial, weight in self.archive.ensemble(rough=True).items():
            favour[trial.learner] += weight
        later = [at for at, done in enumerate(is_early) if not done]
        later.sort(key=lambda at: at / favour[names[at]])
        yield from self._batch([portfolio[at] for at in later], "portfolio")

    def _hyperband(self) -> Iterator[Any]:
        """One pass, in which the brackets advance together from the smallest share up."""
        least = min(1, MIN_ROWS / self.budget.n_rows) if self.adaptive else 0
        plan = brackets(max(self.min_share, least))
        copies = math.ceil(MIN_DRAWS / sum(bracket[0] for bracket in plan))
        parents = self.archive.ensemble(rough=True) if self.adaptive else {}
        parents = {trial: weight for trial, weight in parents.items() if trial.learner != CONSTANT}
        survivors: list[list[Configuration]] = []
        for rung, bracket in enumerate(plan):
            share = float(ETA) ** (rung + 1 - len(plan))
            drawn = (self._propose(parents) for _ in range(copies * bracket[0]))
            groups = [*survivors, [found for found in drawn if found]]
            proposals = [(found, share) for group in groups for found in group]
            trials = yield from self._batch(proposals, "hyperband")
            survivors = [_best(group, trials) for group in groups]

    def _propose(self, parents: dict[Trial, float]) -> Configuration | None:
        for _ in range(ATTEMPTS):
            if parents and self.rng.random() < MUTATED_SHARE:
                weights = np.array(list(parents.values()))
                parent = list(parents)[self.rng.choice(len(parents), p=weights / weights.sum())]
                found = self.space.mutate(parent.proposed, self.rng)
            else:
                found = self.space.draw(self.rng)
            if not self.adaptive or self._is_new(found):
                return found
        return None

    def _is_new(self, configuration: Configuration, share: float = 1.0) -> bool:
        before = len(self._proposed)
        self._proposed.add(repr((sorted(configuration.items()), float(share))))
        return len(self._proposed) > before

    def _batch(self, proposals: list[Proposal], stage: str) -> Generator[Any, None, list[Trial]]:
        trials, self._settled = [], list(self.archive.trials)
        for proposed, share in proposals:
            if request := self._request(proposed, share):
                trials.append(Trial(request, proposed, stage))
                self.running[request.number] = trials[-1]
                yield request
        while self.running:
            yield WAIT
        return trials

    def _request(self, proposed: Configuration, share: float) -> Request | None:
        if self._is_over:
            return None
        left = self.budget.left(self.archive)
        left -= self.budget.finishing_seconds(self.archive) if self.adaptive else 0
        self._is_over = left <= 0 or self._count == self.max_trials
        self._is_over |= bool(self._count and self.stop and self.stop(self.archive.to_frame()))
        name, seconds = proposed["learner"], math.inf
        if self.adaptive:
            known = self.archive.trials if self.budget.runtime else self._settled
            history = [trial for trial in known if trial.learner == name]
            share = self.budget.affordable_share(history, share, left, self.space.learners[name])
            seconds = min(left, self.budget.aim) if self.budget.runtime else math.inf
        if self._is_over or not share:
            return None
        self._count += 1
        configuration = self.transform(dict(proposed)) if self.transform else proposed
        if not isinstance(configuration, dict) or configuration.get("learner") != name:
            raise InputError("config_transform must return a configuration of the same learner.")
        return Request(self._count, configuration, share, seconds)


def _best(group: list[Configuration], trials: list[Trial]) -> list[Configuration]:
    """The third of a bracket that goes on to the next rung."""
    own = [t for t in trials if not t.failure and any(t.proposed is found for found in group)]
    return [trial.proposed for trial in sorted(own, key=lambda t: t.rank)[: len(group) // ETA]]
