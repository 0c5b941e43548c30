"""Run a search in worker processes, then refit and gather the ensemble."""

import math
import pickle
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from metafeatures.automl.archive import CONSTANT, Archive, Trial
from metafeatures.automl.ensemble import Ensemble
from metafeatures.automl.evaluation import Evaluation, Evaluator, Request
from metafeatures.automl.models.base import Constant
from metafeatures.automl.schedule import Proposal, Schedule
from metafeatures.automl.space import Learner, prefixed
from metafeatures.errors import InputError
from metafeatures.running import Failure, PinnedFunction, run_tasks

REFIT_WEIGHT = 0.5


@dataclass(eq=False)
class Search:
    """``workers`` has the arguments of ``run_tasks``."""

    evaluator: Evaluator
    schedule: Schedule
    workers: Mapping[str, Any]
    progress: bool
    keeps_folds: bool
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What the user should be warned of."""
    refits: dict[Trial, Evaluation] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.archive, self.budget = self.schedule.archive, self.schedule.budget

    def run(self, portfolio: Iterable[Proposal]) -> dict[Trial, float]:
        """The ensemble's trials and their weights."""
        self._add_constant()
        self._pinned = PinnedFunction.of(self.evaluator, "the learners")
        members = {}
        try:
            self._explore(portfolio)
            self._check_learners()
            members = self.archive.ensemble(self.budget.end(self.archive))
            self._refit(list(members))
        except KeyboardInterrupt:
            if not self.archive.has_model:
                raise
            self.problems.append("Interrupted: the model is the best that was found so far.")
        return members or self.archive.ensemble(time.monotonic() + 1)

    def ensemble(self, members: Mapping[Trial, float]) -> Ensemble:
        """Each member is its refit, the mean of its folds' models, or both."""
        parts = []
        for trial, weight in members.items():
            refit = self.refits.get(trial)
            on_refit = 0.0 if not refit else REFIT_WEIGHT if self.keeps_folds else 1.0
            for evaluation, share in ((trial.evaluation, 1 - on_refit), (refit, on_refit)):
                if evaluation and share:
                    pipelines = pickle.loads(evaluation.pipelines)
                    parts += [(each, weight * share / len(pipelines)) for each in pipelines]
        return Ensemble(parts)

    def _add_constant(self) -> None:
        """It needs no worker, and shows at once whether the metric suits the target."""
        request = Request(0, {"learner": CONSTANT})
        problem = self.evaluator.problem
        blind = replace(problem, X=problem.X.iloc[:, :0])
        learners = {CONSTANT: Learner(Constant)}
        evaluation = Evaluator(blind, self.evaluator.folds, learners, "none")(request)
        self.archive.metric.check(evaluation.response)
        self.archive.add(Trial(request, request.configuration, "portfolio", evaluation=evaluation))

    def _explore(self, portfolio: Iterable[Proposal]) -> None:
        schedule, archive = self.schedule, self.archive
        outcomes = self._run(schedule.requests(portfolio), margin=0)
        try:
            with closing(outcomes), _Progress(schedule, shown=self.progress) as progress:
                for outcome in outcomes:
                    trial = schedule.running.pop(outcome.item.number)
                    trial.evaluation, trial.failure = outcome.value, outcome.failure
                    trial.seconds = outcome.seconds
                    archive.add(trial)
                    progress.show()
        finally:
            for trial in schedule.running.values():
                trial.failure = Failure("timeout", "was still running when the search ended")
                trial.seconds = math.nan
                archive.add(trial)

    def _check_learners(self) -> None:
        tried = [trial for trial in self.archive.trials if trial.learner != CONSTANT]
        causes: dict[str, Counter[str]] = {trial.learner: Counter() for trial in tried}
        for trial in tried:
            causes[trial.learner][str(trial.failure or "").rstrip(". \n")] += 1
        failed = {name: why.most_common(1)[0][0] for name, why in causes.items() if not why[""]}
        if not self.archive.has_model:
            reasons = [f"\n  {name}: {cause}." for name, cause in failed.items()]
            reason = "".join(reasons) or " The runtime ended before the first trial."
            raise InputError(f"No learner could be fitted.{reason}")
        cut_short = {trial.learner for trial in self.schedule.running.values()}
        for name in sorted(failed.keys() - cut_short):
            self.problems.append(f"Every trial of {name} failed: {failed[name]}.")

    def _refit(self, members: list[Trial]) -> None:
        """Fit the members to every row, heaviest first, as far as time allows."""
        is_bounded = self.schedule.adaptive
        margin = self.budget.loading_seconds(members) if is_bounded else -math.inf

        def requests() -> Iterable[Request]:
            for number, trial in enumerate(members):
                assert trial.evaluation
                is_hopeless = self.budget.left(self.archive) < self.budget.refit_seconds(trial) / 2
                if trial.learner != CONSTANT and not (is_bounded and is_hopeless):
                    learned = prefixed(trial.learner, trial.evaluation.learned)
                    yield Request(number, trial.request.configuration | learned, final=True)

        with closing(self._run(requests(), margin)) as outcomes:
            for outcome in outcomes:
                trial = members[outcome.item.number]
                if outcome.value:
                    self.refits[trial] = outcome.value
                elif not is_bounded or outcome.failure.kind != "timeout":
                    self.problems.append(
                        f"The fit of {trial.learner} to all rows failed ({outcome.failure}), so "
                        "the model from validation is used."
                    )

    def _run(self, requests: Iterable[Request], margin: float) -> Any:
        """The outcomes, until only ``margin`` seconds are left."""
        return run_tasks(
            self._pinned,
            requests,
            time_limit=self.budget.timeout,
            stop=lambda: self.budget.left(self.archive) < margin,
            keep_workers=True,
            **self.workers,
        )


class _Progress(tqdm):  # type: ignore[type-arg]
    """Counts seconds if there is a runtime, and otherwise trials."""

    def __init__(self, schedule: Schedule, *, shown: bool) -> None:
        self.archive: Archive = schedule.archive
        self.budget = schedule.budget
        total = self.budget.runtime or schedule.max_trials
        layout = "{l_bar}{bar}| {elapsed}{postfix}" if total else "{desc}: {elapsed}{postfix}"
        super().__init__(desc="Searching", total=total, bar_format=layout, disable=not shown)

    def show(self) -> None:
        n_trials = len(self.archive.trials) - 1
        best = np.fmax.reduce([trial.score for trial in self.archive.trials])
        self.set_postfix_str(f"{n_trials} trials, best {best:.4g}", refresh=False)
        runtime = self.budget.runtime
        done = min(runtime, time.monotonic() - self.budget.start) if runtime else n_trials
        self.update(done - self.n)
