"""Examine one file: conformity, determinism, and its values on the reference."""

from pathlib import Path

from ..reference import Reference
from ..trials.examination import Check, Examination
from ..trials.ledger import Ledger
from .candidate import Candidate
from .conformity import CONFORMITY
from .corpus import CORPUS, CorpusRun
from .determinism import DETERMINISM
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
    """Run a measure's or a summary's file in child processes. The result holds no verdict."""
    child, other_child = child_pair(time_limit, memory_limit)
    with child, other_child:
        candidate = Candidate(path, child, other_child)
        checks = check_contract(candidate)
        run = CorpusRun(candidate, reference, ledger, progress)
        if all(check.passed for check in checks):
            checks = merged([*checks, *run_checks(CORPUS, run)])
    subject = candidate.declared.subject if candidate.declarations else "measure"
    values = run.values if all(check.passed for check in checks) else {}
    digest = candidate.source.digest
    return Examination(
        subject, path.stem, digest, reference.version, checks, values, run.seconds, seed
    )
