"""Check the merged modules against the ledger.

Every module needs an acceptance or a place in the founding stream, and each accepted one must
reproduce the values on which it was accepted. The exit status is 1 if there is a finding.
"""

import argparse

from ..finding import find_checkout
from ..github.auditing import audit_records, audit_values, to_reproduce
from ..github.branch import newest_ledger
from ..github.notices import show_findings, summarise
from ..project import modules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--since",
        metavar="REVISION",
        help="run only what changes since then, or since the last audit that passed, can affect",
    )


def run(args: argparse.Namespace) -> int:
    project = find_checkout()
    with newest_ledger(project, prefer_branch=True) as ledger:
        paths = to_reproduce(project, ledger, args.since)
        findings = [
            *audit_records(project, ledger),
            *audit_values(project, ledger.merged_only(modules(project)), paths),
        ]
    outcome = f"{len(findings)} finding(s), with {len(paths)} accepted module(s) run again."
    summarise(f"### Audit\n\n{outcome}")
    show_findings(findings, project.root)
    print(f"Audited against {ledger.label}: {outcome}")
    return int(bool(findings))
