"""Examine one feature from outside the child processes that run it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any

import pandas as pd
from sklearn.base import clone

from metafeatures.features.steps import names_in

from ..checks.runner import Child, Failed, merged, run_checks
from ..checks.source import Source, require_allowed_imports
from ..checks.watching import Observation
from ..trials.examination import Check, Values, is_name
from .problem import Problem
from .properties import BEHAVIOUR, LOADING, SEED_IT
from .under_test import PROBE_ROWS, FeatureUnderTest, attempt, difference, set_up

OWN_IMPORTS = ("ballet", "metafeatures.Feature", "metafeatures.features")


@dataclass
class Candidate:
    """A `Source` or a feature, the problem, and the two children. `examine` fills in the rest."""

    contribution: Any
    problem: Problem
    child: Child
    other_child: Child
    imports: Collection[str] = ()
    values: Values = field(default_factory=dict)
    seconds: float = 0.0
    observations: list[Observation] = field(default_factory=list)

    def examine(self) -> list[Check]:
        """Run every check."""
        on_file = [name, syntax, imports] if isinstance(self.contribution, Source) else []
        return merged(run_checks([*on_file, *CHECKS], self))

    def run(self, action: Callable[[FeatureUnderTest], Any], child: Child | None = None) -> Any:
        """What `action` returns in a child. An exception fails the check under way."""
        seen = (child or self.child).call(attempt, action, "While it was checked")
        self.observations.append(seen)
        if isinstance(seen.value, Failed):
            raise seen.value
        if seen.error or seen.undefined:
            remedy = action.__doc__ or "Mend it so that it works on every row."
            raise Failed(
                f"It raised {seen.error or seen.undefined}", remedy, line=seen.line, fatal=True
            )
        return seen.value

    def start(self, child: Child) -> None:
        """Give a child the contribution, and enough of the table to find its input in."""
        head, target = self.problem.X.head(PROBE_ROWS), str(self.problem.y.name)
        child.call(set_up, FeatureUnderTest(self.contribution, head, target), "While it was sent")

    def provide(self) -> None:
        """Give the first child every row of the columns that the feature reads."""
        columns = self.run(lambda case: names_in(case.feature.input))
        problem = replace(self.problem, X=self.problem.X[columns])
        self.run(lambda case: setattr(case, "problem", problem))


def _in_child(
    checks: Sequence[Callable[[FeatureUnderTest], str]], first: Callable[[Candidate], None]
) -> list[Callable[[Candidate], str]]:
    def remote(check: Callable[[FeatureUnderTest], str]) -> Callable[[Candidate], str]:
        @wraps(check)
        def run(candidate: Candidate) -> str:
            if check is checks[0]:
                first(candidate)
            return str(candidate.run(check))

        return run

    return list(map(remote, checks))


def name(candidate: Candidate) -> str:
    stem = candidate.contribution.path.stem
    if not is_name(stem):
        seen = f"{stem!r} is not a lower-case Python name of at most 64 characters."
        raise Failed(seen, "Rename the file, as in total_area.py.")
    return "The file's name is the feature's."


def syntax(candidate: Candidate) -> str:
    candidate.contribution.parse()
    return "It is valid Python."


def imports(candidate: Candidate) -> str:
    advised = "metafeatures.features, the `imports` of the project's settings"
    allowed = [*OWN_IMPORTS, *candidate.imports]
    return require_allowed_imports(candidate.contribution, allowed, advised)


def deterministic_across_processes(candidate: Candidate) -> str:
    training, rows, here = candidate.run(lambda case: (case.training, case.rows, case.values))
    candidate.start(candidate.other_child)
    for step in LOADING:
        candidate.run(step, candidate.other_child)

    def refit(case: FeatureUnderTest) -> pd.DataFrame:
        values: pd.DataFrame = clone(case.feature).fit(*training).transform(rows)
        return values

    if seen := difference(here, candidate.run(refit, candidate.other_child), here):
        remedy = "Sort a set before looping over it, and avoid hash()."
        raise Failed(f"Two processes gave {seen}.", remedy)
    return "Another hash seed and thread count give the same values."


def time_budget(candidate: Candidate) -> str:
    # A child is killed when a call passes a limit, which is filed under this name or the next.
    candidate.values, candidate.seconds = candidate.run(lambda b: (b.crossfit.values(), b.seconds))
    return f"It fits and transforms the table in {candidate.seconds:.2g} s."


def memory_budget(candidate: Candidate) -> str:
    return f"Its process stayed under {candidate.child.memory_limit / 1e6:,.0f} MB."


def global_generators(candidate: Candidate) -> str:
    for seen in candidate.observations:
        if seen.touched_generator:
            raise Failed(f"It changed the global state of {seen.touched_generator}.", SEED_IT)
    return "They are untouched."


def silent(candidate: Candidate) -> str:
    for seen in candidate.observations:
        if seen.printed:
            remedy = "Remove the printing: it would end up in users' results."
            raise Failed(f"It printed {seen.printed!r}.", remedy)
    return "It prints nothing."


CHECKS = (
    *_in_child(LOADING, lambda candidate: candidate.start(candidate.child)),
    *_in_child(BEHAVIOUR, Candidate.provide),
    *(deterministic_across_processes, global_generators, silent, time_budget, memory_budget),
)
