"""The trials that a search runs first."""

from collections.abc import Mapping
from typing import Any

from metafeatures.automl import mlr3automl
from metafeatures.automl.portfolio import order_for, shipped_losses
from metafeatures.automl.schedule import Proposal
from metafeatures.automl.search import Search
from metafeatures.automl.space import Configuration
from metafeatures.encoders.names import check_name
from metafeatures.errors import InputError
from metafeatures.running import run_tasks

MEASURING_SHARE, MIN_MEASURING_SECONDS = 0.05, 2.0
LEARNED_ROWS, MAX_LEAVES = 2000, 255


def first_trials(portfolio: Any, others: list[str], search: Search) -> list[Proposal]:
    """The user's list; or the ``others`` as they were given, and then the preset's portfolio."""
    learners = search.schedule.space.learners
    if portfolio is None or isinstance(portfolio, list):
        for entry in portfolio or ():
            if not isinstance(entry, Mapping):
                raise InputError(
                    f"A portfolio is a list of dictionaries, and {entry!r} is not one."
                )
            check_name("learner", entry.get("learner"), list(learners))
        return [(dict(entry), 1.0) for entry in portfolio or ()]
    if search.schedule.adaptive:
        table = shipped_losses(search.evaluator.problem.task)
        order = (portfolio == "nearest" and _measured_order(search)) or table.order()
        entries = [(_grown(table.configurations[at], search.budget.n_rows), 1.0) for at in order]
    elif portfolio == "nearest":
        raise InputError("The mlr3automl preset has only its static portfolio.")
    else:
        entries = mlr3automl.portfolio()
    usual = [entry for entry in entries if entry[0]["learner"] in learners.keys() - set(others)]
    return [({"learner": name}, 1.0) for name in others] + usual


def _grown(configuration: Configuration, n_rows: int) -> Configuration:
    """The portfolio was learned on small tables, and larger ones bear larger trees."""
    if n_rows <= LEARNED_ROWS or "boosting__num_leaves" not in configuration:
        return configuration
    leaves = round(configuration["boosting__num_leaves"] * (n_rows / LEARNED_ROWS) ** 0.6)
    return configuration | {"boosting__num_leaves": min(leaves, MAX_LEAVES)}


def _measured_order(search: Search) -> list[int] | None:
    runtime = search.budget.runtime
    limit = runtime and max(MIN_MEASURING_SECONDS, MEASURING_SHARE * runtime)
    (outcome,) = run_tasks(
        order_for, [search.evaluator.problem], time_limit=limit, keep_workers=True, **search.workers
    )
    if outcome.failure:
        search.notes.append(f"Used the static portfolio, as measuring failed: {outcome.failure}.")
    return outcome.value
