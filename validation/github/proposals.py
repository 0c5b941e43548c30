"""Changes that go from the ledger to the default branch, as pull requests for review."""

import hashlib

from ..project import Project
from ..trials.feedback import code
from ..trials.judge import Report
from .api import GitHub
from .branch import BRANCH, SharedLedger, export_ledger
from .clone import GATE_IDENTITY, Clone, Draft

PRUNING = """\
Each of these adds too little to the modules that remain: its p-value against them is above \
{threshold:g}. They are dropped in this order.

| Module | p | Held-out R2, with it and without | Most like | Cost |
|---|--:|---|---|--:|
{rows}

Merging takes them out of the default set, and brings the committed ledger up to date. No module \
is deleted, and nothing is refunded. Close this to keep them."""


def propose_pruning(project: Project, clone: Clone, github: GitHub) -> str:
    """Open or refresh the pull request that prunes the redundant modules, and say what was done."""
    tip, (_, base) = clone.fetch(BRANCH), clone.fetch_default()
    with clone.draft(tip) as draft, clone.draft(base) as trunk:
        shared = SharedLedger(project, draft, trunk.folder)
        ledger = shared.ledger
        # An acceptance that is not merged yet displaces nothing.
        redundant = project.open_judge(ledger.merged_only(shared.merged)).redundant()
        if not redundant:
            return "Nothing is redundant."
        texts = " ".join(sorted(ledger.accepted[key].digest for key in redundant))
        branch = f"prune-{hashlib.sha256(texts.encode()).hexdigest()[:8]}"
        head = f"{github.repo.owner.login}:{branch}"
        for pull in github.pulls_from(head, "closed"):
            return f"This pruning was proposed before, and closed: {pull.html_url}"
        rows = []
        for key, p_value in redundant.items():
            report = project.open_judge(ledger.merged_only(shared.merged)).retest(key)
            rows.append(_evidence(key, p_value, report))
            ledger.remove("prune", key, p_value=p_value)
        body = PRUNING.format(threshold=ledger.opening.prune_above, rows="\n".join(rows))
        export_ledger(ledger, shared.committed.path)
        return propose(trunk, github, branch, f"Prune {len(redundant)} redundant module(s)", body)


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
