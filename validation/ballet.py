"""The gate as an accepter and a pruner for projects of the `ballet` package.

Name `metafeatures.validation.ballet.AlphaInvestingAccepter` and `RedundancyPruner` in `ballet.yml`.
Features are cross-fitted within the validation split, which Ballet's template makes of the very
rows that it fits on.
"""

import logging
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from metafeatures.dataset import Task
from metafeatures.selection.accepted import AcceptedSet
from metafeatures.selection.stream import PRUNE_ABOVE

from .features.crossfit import CrossFit
from .features.package import SUBJECT
from .features.problem import Problem
from .trials.examination import Examination, source_digest
from .trials.feedback import as_table
from .trials.judge import Judge, to_blocks
from .trials.ledger import Ledger, Opening
from .trials.report import Report

RECORD = "METAFEATURES_RECORD"
REFERENCE = "ballet"

logger = logging.getLogger("ballet")


class _Validator:
    """What Ballet gives an accepter or a pruner."""

    def __init__(self, problem: Problem, features: Sequence[Any], candidate: Any) -> None:
        self.problem = problem
        self.features, self.candidate_feature = list(features), candidate

    def _baseline(self, features: Sequence[Any]) -> AcceptedSet:
        tracks = self.problem.tracks()
        return AcceptedSet(
            tracks,
            {
                key: to_blocks(CrossFit(feature, self.problem).values(), tracks)
                for key, feature in _keyed(features).items()
            },
        )


class AlphaInvestingAccepter(_Validator):
    """Accepts a feature that adds predictive value to the project's features.

    Ballet keeps no record of trials, so without a `ledger` file each gets the level of a first
    trial. With one, it gets the ledger's level, and is charged if METAFEATURES_RECORD is 1.
    """

    def __init__(
        self,
        X_df: Any,
        y_df: Any,
        X_df_val: Any,
        y_val: Any,
        features: Sequence[Any],
        candidate_feature: Any,
        *,
        ledger: str | None = None,
        task: Task | None = None,
        group: str | None = None,
    ) -> None:
        problem = Problem.of(X_df_val, y_val, task, group=group)
        super().__init__(problem, features, candidate_feature)
        self.ledger = ledger
        self.report: Report | None = None

    def judge(self) -> bool:
        """Whether the candidate is accepted. The grounds are logged, and kept in `report`."""
        feature = self.candidate_feature
        values = CrossFit(feature, self.problem).values()
        file = getattr(sys.modules.get(feature.source), "__file__", None)
        text = Path(file).read_bytes() if file else repr(feature).encode()
        examination = Examination(
            SUBJECT, _name(feature), source_digest(text), REFERENCE, values=values
        )
        # A feature from a notebook is in no file, and is never recorded.
        recording = bool(self.ledger and file and os.environ.get(RECORD) == "1")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(self.ledger or "")
            if not (recording or path.is_file()):
                path = Path(folder, "ledger.jsonl")
            ledger = Ledger(path) if path.exists() else Ledger.create(path, Opening(REFERENCE))
            if path.parent == Path(folder):
                ledger.label = "none"
            judge = _BalletJudge(self._baseline(self.features), ledger)
            if recording:
                key = f"{SUBJECT} {examination.name}"
                if key in ledger.accepted and ledger.accepted[key].digest != examination.digest:
                    ledger.remove("withdrawal", key, note="rewritten")
                self.report = judge.record(examination, author=feature.author)
            else:
                self.report = judge.judge(examination)
        logger.info("%s", as_table(self.report))
        return self.report.verdict == "accepted"


class RedundancyPruner(_Validator):
    """Proposes the features whose p-value against all the others is above `prune_above`."""

    def __init__(
        self,
        X_df: Any,
        y_df: Any,
        X_df_val: Any,
        y_val: Any,
        features: Sequence[Any],
        candidate_feature: Any,
        *,
        prune_above: float = PRUNE_ABOVE,
        task: Task | None = None,
        group: str | None = None,
    ) -> None:
        problem = Problem.of(X_df_val, y_val, task, group=group)
        super().__init__(problem, features, candidate_feature)
        self.prune_above = prune_above

    def prune(self) -> list[Any]:
        """The features to drop. Of two that repeat each other, the one just merged stays."""
        features = [*self.features, self.candidate_feature]
        by_key = _keyed(features)
        older_first = dict.fromkeys(list(by_key)[:-1], 1.0)
        dropped = self._baseline(features).prune(self.prune_above, older_first)
        return [by_key[key] for key, _ in dropped]


class _BalletJudge(Judge):
    """A judge whose baseline is the features that Ballet found, whatever the ledger holds."""

    def __init__(self, baseline: AcceptedSet, ledger: Ledger) -> None:
        super().__init__(baseline.tracks, ledger)
        self._baseline = baseline

    def _accepted(self, without: str | None = None) -> AcceptedSet:
        return self._baseline


def _name(feature: Any) -> str:
    return str(feature.source or feature.name or "candidate")


def _keyed(features: Sequence[Any]) -> dict[str, Any]:
    keyed: dict[str, Any] = {}
    for feature in features:
        key = f"{SUBJECT} {_name(feature)}"
        keyed[f"{key} ({len(keyed)})" if key in keyed else key] = feature
    return keyed
