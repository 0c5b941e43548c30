"""Every module of the catalogue keeps the contract that newcomers are held to."""

import pytest

from metafeatures.catalogue import measure_entries, summary_entries
from metafeatures.validation.checks.candidate import Candidate
from metafeatures.validation.checks.examine import check_contract

ENTRIES = [*measure_entries().values(), *summary_entries().values()]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.group}/{entry.name}")
def test_conformity_and_determinism(entry, children):
    checks = check_contract(Candidate(entry.path, *children))
    failed = [f"{check.name}: {check.message}" for check in checks if not check.passed]
    assert not failed, "\n".join(failed)
    assert checks[-1].name == "deterministic_across_processes"
