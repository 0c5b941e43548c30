"""Freeze the curated set under a name such as curated-1.

The committed ledger is first brought up to date with the ledger branch, as last fetched. A set that
is frozen already keeps its name, and no frozen set is ever changed. The measures that are new since
the last release are tested on the audit split, and any that does harm is proposed for pruning.
"""

import argparse
import shutil
import sys

from metafeatures.errors import InputError

from ..finding import find_project
from ..github.api import connect
from ..github.branch import BRANCH, export_ledger, newest_ledger
from ..github.clone import Clone
from ..github.proposals import propose
from ..releasing import audit_newcomers, freeze, require_installed_checkout
from ..trials.audit_split import audit_table
from ..trials.ledger import Ledger

BODY = (
    "This freezes the curated set, and brings the committed ledger up to date with the ledger "
    "branch. Merge it, then push the release's tag."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--propose", action="store_true", help="open a pull request with the files")


def run(args: argparse.Namespace) -> int:
    project = find_project()
    require_installed_checkout(project)
    if clone := Clone(project.root) if args.propose else None:
        branch, base = clone.fetch_default()
        if clone.find("HEAD") != base or clone.git("status", "--porcelain"):
            raise InputError(f"Propose from a clean checkout of the newest {branch}.")
        clone.fetch(BRANCH)
    with newest_ledger(project) as ledger:
        if ledger.path != project.ledger_path:
            export_ledger(ledger, project.ledger_path)
            print(f"The committed ledger is now {ledger.label}.", file=sys.stderr)
    audit = audit_newcomers(project, Ledger(project.ledger_path))
    findings = f"\n\n{audit_table(audit)}" if audit else ""
    if any(result.harmful for result in audit):
        findings += "\n\nDrop what does harm with `metafeatures prune --harmful`; freeze again."
    if findings:
        print(findings.strip(), file=sys.stderr)
    frozen = freeze().resolve().relative_to(project.root)
    print(frozen)
    if clone:
        with connect(clone) as github, clone.draft(base) as draft:
            snapshot = draft.folder / project.ledger_path.relative_to(project.root)
            export_ledger(Ledger(project.ledger_path), snapshot)
            (draft.folder / frozen).parent.mkdir(exist_ok=True)
            shutil.copyfile(project.root / frozen, draft.folder / frozen)
            branch, title = f"freeze-{frozen.stem}", f"Freeze {frozen.stem}"
            print(propose(draft, github, branch, title, BODY + findings))
    return 0
