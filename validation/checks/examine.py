"""Examine one file: conformity, determinism, and its values on the reference."""

from pathlib import Path

from ..reference import Reference
from ..trials.examination import Check, Examination
from ..trials.ledger import Ledger
from ..trials.standing import standings
from .candidate import Candidate
from .conformity import CONFORMITY
from .corpus import CORPUS, CorpusRun
from .determinism import DETERMINISM
from .fairness import INVARIANCE
from .lint import LINT
from .runner import MEMORY_LIMIT, TIME_LIMIT, child_pair, merged, run_checks


def check_contract(candidate: Candidate) -> list[Check]:
    """The checks that need no reference."""
    return merged(run_checks([*CONFORMITY, *DETERMINISM], candidate))


def examine(
    path: Path,
    reference: Reference,
    ledger: Ledger,
    *,
    time_limit: float = TIME_LIMIT,
    memory_limit: int = MEMORY_LIMIT,
    seed: int | None = None,
    forecast: bool = False,
    progress: bool = True,
) -> Examination:
    """Run a measure's or a summary's file in child processes. The result holds no verdict.

    A `forecast` sees the open families alone. Otherwise the sealed ones are seen too: in the fresh
    views that `seed` gives, or whole if it is None.
    """
    child, other_child = child_pair(time_limit, memory_limit)
    with child, other_child:
        candidate = Candidate(path, child, other_child)
        candidate.may_be_uncurated = _is_uncurated_founder(candidate, ledger)
        checks = check_contract(candidate)
        run = CorpusRun(candidate, reference, ledger, seed, forecast, progress)
        if _all_pass(checks):
            checks = merged([*checks, *run_checks([*INVARIANCE, *LINT], candidate)])
        if _all_pass(checks):
            checks = merged([*checks, *run_checks(CORPUS, run)])
    conforms = _all_pass(checks)
    return Examination(
        candidate.declared.subject if candidate.declarations else "measure",
        path.stem,
        candidate.source.digest,
        reference.version,
        checks,
        run.values if conforms else {},
        run.seconds,
        seed=None if forecast else seed,
        is_forecast=forecast,
        is_curatable=not (conforms and candidate.dependences),
    )


def _all_pass(checks: list[Check]) -> bool:
    return all(check.passed for check in checks)


def _is_uncurated_founder(candidate: Candidate, ledger: Ledger) -> bool:
    """Whether the file is the catalogue's own, and out of the curated set in any text."""
    if not (subject := candidate.catalogued_as):
        return False
    standing = standings(ledger, subject).get(candidate.name)
    return standing is not None and standing.status != "curated" and not standing.texts
