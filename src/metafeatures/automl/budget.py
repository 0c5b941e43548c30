"""Fit trials into the time that is left."""

import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass

from metafeatures.automl.archive import Archive, Trial
from metafeatures.automl.space import Learner

MIN_ROWS = 200  # A trial on fewer says little about one on all.
GRACE_SECONDS = 1.5
FIRST_MODEL_SECONDS = 8.0  # A busy machine can take most of this to start a worker.
WORK_PER_SECOND = 3e6
MAX_RESERVE = 0.3
OVERRUN = 1.4
MAX_FAILURES = 3
BYTES_PER_SECOND = 1.5e8


@dataclass(frozen=True)
class Budget:
    """Times are by ``time.monotonic``. Without a ``runtime``, no plan depends on them."""

    start: float
    runtime: float | None
    timeout: float | None
    """When a trial is killed."""
    n_workers: int
    n_rows: int
    """In a fold's training part."""
    passes: float
    """The training rows of all folds together, relative to the table."""
    work: float

    @property
    def aim(self) -> float:
        """How long a trial should take at most."""
        return 0.6 * (self.timeout or math.inf)

    def end(self, archive: Archive) -> float:
        """When work must stop. It may run a little over for the sake of a first model."""
        if self.runtime is None:
            return math.inf
        if not archive.has_model:
            return self.start + max(self.runtime + GRACE_SECONDS, FIRST_MODEL_SECONDS)
        return self.start + self.runtime

    def finishing_seconds(self, archive: Archive) -> float:
        """What it takes to choose and load the members, and to refit them."""
        if self.runtime is None or not archive.has_model:
            return 0.0
        members = list(archive.ensemble(rough=True))
        most, refits = MAX_RESERVE * self.runtime, [0.0]
        for seconds in map(self.refit_seconds, members):
            if max(seconds, (sum(refits) + seconds) / self.n_workers) <= most:
                refits.append(seconds)
        refitting = max(sum(refits) / self.n_workers, *refits)
        return refitting + min(archive.ensemble_seconds(), most / 2) + self.loading_seconds(members)

    def refit_seconds(self, trial: Trial) -> float:
        return trial.seconds / (self.passes * trial.request.share)

    def loading_seconds(self, members: Sequence[Trial]) -> float:
        size = sum(len(trial.evaluation.pipelines) for trial in members if trial.evaluation)
        return min(0.5, 0.05 * (self.runtime or 0)) + size / BYTES_PER_SECOND

    def affordable_share(
        self, history: Sequence[Trial], share: float, left: float, learner: Learner
    ) -> float:
        """``share``, or less if a learner's earlier trials say it would take too long; or 0."""
        if len(history) >= MAX_FAILURES and all(trial.failure for trial in history):
            return 0.0
        if self.runtime is None:
            return share
        floor = min(share, MIN_ROWS / self.n_rows)
        share = min(share, max(floor, WORK_PER_SECOND * self.aim / (self.work * self.passes)))
        share = min(share, learner.useful_rows / self.n_rows)
        need = share * _seconds_for_all_rows(history)
        if learner.keeps_time and all(trial.seconds < OVERRUN * self.aim for trial in history):
            need = min(need, self.aim) / 2
        if need > self.aim:
            share, need = share * self.aim / need, self.aim
        return share if share >= floor and need < left else 0.0

    def left(self, archive: Archive) -> float:
        return self.end(archive) - time.monotonic()


def _seconds_for_all_rows(history: Sequence[Trial]) -> float:
    """Extrapolated from the largest share so far. A trial that was killed needed much longer."""
    timed = [t for t in history if not t.failure or t.failure.kind == "timeout"]
    largest = max((trial.request.share for trial in timed), default=0)
    seconds = [t.seconds * (2 if t.failure else 1) for t in timed if t.request.share == largest]
    return statistics.median(seconds) / largest if seconds else 0.0
