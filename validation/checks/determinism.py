"""The same input gives the same value: again, in another process, and in any order."""

from collections.abc import Mapping

import numpy as np

from metafeatures.arrays import Vector

from .candidate import Candidate
from .probes import is_repeated
from .runner import Failed
from .watching import Observation

USE_OWN_GENERATOR = "Draw all random numbers from `data.rng()`, and seed estimators from it."


def deterministic(candidate: Candidate) -> str:
    again = candidate.observe(candidate.child, _probes(candidate))
    _require_same(candidate, again, "Two runs", USE_OWN_GENERATOR)
    return "A repeat gives the same values."


def deterministic_in_any_order(candidate: Candidate) -> str:
    candidate.load(candidate.child)
    backwards = candidate.observe(candidate.child, _probes(candidate)[::-1], used=True)
    remedy = "Keep no state between calls, and no generator at module level. Cache with @shared."
    _require_same(candidate, backwards, "Runs after different earlier work", remedy)
    return "What ran before makes no difference."


def deterministic_across_processes(candidate: Candidate) -> str:
    candidate.load(candidate.other_child)
    elsewhere = candidate.observe(candidate.other_child, _probes(candidate))
    remedy = "Sort a set before looping over it, avoid hash(), and cut no work by thread count."
    _require_same(candidate, elsewhere, "Two processes", remedy)
    return "Another hash seed and thread count give the same values."


def global_generators(candidate: Candidate) -> str:
    for when, seen in candidate.everything_seen():
        if seen.touched_generator:
            what = f"{when} it changed the global state of {seen.touched_generator}."
            raise Failed(what, USE_OWN_GENERATOR)
    return "They are untouched."


def _probes(candidate: Candidate) -> list[str]:
    return list(filter(is_repeated, candidate.probes))


def _require_same(
    candidate: Candidate, again: Mapping[str, Observation], runs: str, remedy: str
) -> None:
    for probe in again:
        seen = candidate.observations[probe]
        one, other = _numbers(seen), _numbers(again[probe])
        if seen.error or seen.changed:  # Another check reports these.
            continue
        if len(one) != len(other):
            difference = f"{len(one)} and {len(other)} numbers"
        else:
            # Library reductions over threads may differ in their last bits.
            unequal = ~np.isclose(one, other, rtol=1e-12, atol=0, equal_nan=True)
            if not unequal.any():
                continue
            difference = f"{one[unequal][0]} and {other[unequal][0]}"
        # Once values vary, later comparisons would fail too, and blame the wrong cause.
        raise Failed(f'{runs} on "{probe}" gave {difference}.', remedy, fatal=True)


def _numbers(seen: Observation) -> Vector:
    numbers = seen.value.numbers if seen.value else None
    return np.empty(0) if numbers is None else np.ravel(numbers)


DETERMINISM = (
    global_generators,
    deterministic,
    deterministic_in_any_order,
    deterministic_across_processes,
)
