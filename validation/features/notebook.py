"""Check a feature, and list a project's features, without leaving Python."""

import hashlib
from dataclasses import dataclass
from os import PathLike
from typing import Any

import cloudpickle
import pandas as pd

from metafeatures.errors import InputError
from metafeatures.features import as_feature
from metafeatures.features.steps import names_in

from ..github.branch import newest_ledger
from ..trials.feedback import as_markdown, as_table
from ..trials.report import Report
from .package import SUBJECT, load_feature
from .project import FeatureProject

COLUMNS = ("status", "inputs", "author", "p_value", "alpha", "pull_request", "description")


@dataclass(frozen=True, repr=False)
class Verdict(Report):
    """A report that shows as its feedback, and is true if the feature is accepted."""

    def __bool__(self) -> bool:
        return self.verdict == "accepted"

    def __repr__(self) -> str:
        return as_table(self)

    def _repr_markdown_(self) -> str:
        return as_markdown(self)


def check_feature(feature: Any, project: str | PathLike[str] = ".") -> Verdict:
    """Run the whole gate on a feature, in the project at or above a folder. Nothing is charged."""
    found, label = FeatureProject.find(project), as_feature(feature).label
    try:
        digest = hashlib.sha256(cloudpickle.dumps(feature)).hexdigest()
    except Exception as error:
        raise InputError(f"The feature cannot be pickled: {error}") from error
    with newest_ledger(found) as ledger:
        judge = found.open_judge(ledger)
        # A namesake would be taken for a new text of the accepted one, and not tested against it.
        name = f"{label} (new)" if label in ledger.names(SUBJECT) else label
        return Verdict(**vars(judge.judge(found.examine_object(feature, name, digest))))


def list_features(project: str | PathLike[str] = ".", *, accepted: bool = True) -> pd.DataFrame:
    """The accepted features, with their inputs and authors and the evidence that admitted them.

    With `accepted=False` it lists every file: also those `untried`, `rejected`, `pruned` or
    `invalid`. The evidence for a newly merged feature comes with `git fetch`.
    """
    found = FeatureProject.find(project)
    with newest_ledger(found) as ledger:
        last = {entry.name: entry for entry in ledger.entries}
        trials = {entry.name: entry for entry in ledger.entries if entry.kind == "trial"}
        members = found.package.members(ledger)
    paths, rows = found.package.paths(), {}
    for name in dict.fromkeys([*members, *([] if accepted else paths)]):
        outcome = last[name].outcome if name in last else "untried"
        evidence = vars(trials[name]) if name in trials else {}
        rows[name] = {**evidence, "status": "accepted" if name in members else outcome}
        try:
            feature = load_feature(paths[name])
            chosen = feature.columns(found.problem.X) if callable(feature.input) else feature.input
            rows[name] |= {"inputs": names_in(chosen), "description": feature.description}
        except InputError as error:
            if name in members:
                raise
            rows[name] |= {"status": "invalid", "inputs": [], "description": str(error)}
    table = pd.DataFrame(list(rows.values()), pd.Index(rows, name=SUBJECT), COLUMNS)
    return table.astype({"p_value": float, "alpha": float, "pull_request": "Int64"})
