"""Changes that go from the ledger to the default branch, as pull requests for review."""

import hashlib
import re
from collections.abc import Mapping

from ..project import Project
from ..trials.feedback import code
from ..trials.judge import Judge
from ..trials.report import Report
from .api import GitHub
from .branch import BRANCH, SharedLedger, export_ledger
from .clone import GATE_IDENTITY, Clone, Draft

OUTDATED = "Outdated: "
HARM = "It made predictions worse on the audit split."
REDUNDANT = """\
Each of these adds too little to the modules that remain: its p-value against them is above \
{threshold:g}. They are dropped in this order.

| Module | p | Held-out R2, with it and without | Most like | Cost |
|---|--:|---|---|--:|
{rows}"""
ON_MERGE = """\
Merging takes them out of the default set, and brings the committed ledger up to date. No module \
is deleted, and nothing is refunded. Close this to keep them."""


def propose_pruning(
    project: Project,
    clone: Clone,
    github: GitHub,
    harmful: Mapping[str, float] | None = None,
    grounds: str = "",
) -> str:
    """Open or refresh the pull request that prunes the redundant modules, and say what was done.

    With `harmful` keys and their p-values, it prunes those instead, on the `grounds` given.
    """
    tip, (_, base) = clone.fetch(BRANCH), clone.fetch_default()
    prefix, fault = ("prune", "redundant") if harmful is None else ("harmful", "harmful")
    with clone.draft(tip) as draft, clone.draft(base) as trunk:
        shared = SharedLedger(project, draft, trunk.folder)
        ledger = shared.ledger

        def judge() -> Judge:
            # An acceptance that is not merged yet displaces nothing.
            return project.open_judge(ledger.merged_only(shared.merged))

        found = judge().redundant() if harmful is None else harmful
        p_values = {key: found[key] for key in found if key in ledger.accepted}
        texts = " ".join(sorted(ledger.accepted[key].digest for key in p_values))
        branch = f"{prefix}-{hashlib.sha256(texts.encode()).hexdigest()[:8]}"
        _close_outdated(github, prefix, current=branch)
        if not p_values:
            return f"Nothing is {fault}."
        for pull in github.pulls_from(f"{github.repo.owner.login}:{branch}", "closed"):
            if not (pull.title.startswith(OUTDATED) or pull.merged_at):
                return f"This pruning was proposed before, and closed: {pull.html_url}"
        rows = []
        for key, p_value in p_values.items():
            if harmful is None:
                rows.append(_evidence(key, p_value, judge().retest(key)))
            ledger.remove("prune", key, p_value=p_value, note=None if harmful is None else HARM)
        if harmful is None:
            grounds = REDUNDANT.format(threshold=ledger.opening.prune_above, rows="\n".join(rows))
        export_ledger(ledger, shared.committed.path)
        title = f"Prune {len(p_values)} {fault} module(s)"
        return propose(trunk, github, branch, title, f"{grounds}\n\n{ON_MERGE}")


def _close_outdated(github: GitHub, prefix: str, current: str) -> None:
    """Close the gate's other proposals of this kind. The title tells them from declined ones."""
    for pull in github.open_pulls().values():
        is_ours = pull.head.repo is not None and pull.head.repo.id == github.repo.id
        ref = pull.head.ref
        if is_ours and re.fullmatch(f"{prefix}-[0-9a-f]{{8}}", ref) and ref != current:
            pull.edit(title=f"{OUTDATED}{pull.title}", state="closed")


def propose(draft: Draft, github: GitHub, branch: str, title: str, body: str) -> str:
    """Push a draft to a branch of the gate's own, and return the address of its pull request."""
    commit = draft.commit(f"{title}\n\n{body}", GATE_IDENTITY)
    if commit is None:
        return "There is nothing to propose."
    draft.clone.git("push", draft.clone.upstream, f"+{commit}:refs/heads/{branch}")
    return github.open_pull(f"{github.repo.owner.login}:{branch}", title, body, update=True)


def _evidence(key: str, p_value: float, report: Report) -> str:
    r2 = [f"{name} {t.r2_with:.3f}, {t.r2_without:.3f}" for name, t in report.tracks.items()]
    alike = [f"{code(other)} ({value:.2f})" for other, value in report.resembles.items()]
    cost = f"{report.examination.seconds * 1000:,.2f} ms"
    return f"| {code(key)} | {p_value:.2g} | {'; '.join(r2)} | {', '.join(alike)} | {cost} |"
