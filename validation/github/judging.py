"""The privileged step: settle the ledger, judge one run's numbers, and then say so."""

from typing import TYPE_CHECKING

from ..project import Project
from . import notices
from .api import GitHub, unless_gone
from .branch import SharedLedger, audited_file, newest_ledger, update_ledger
from .clone import Clone
from .draws import Draw
from .hearing import Hearing, Ruling
from .settling import settle

if TYPE_CHECKING:
    from github.WorkflowRun import WorkflowRun


def draw_trial(
    project: Project, clone: Clone, github: GitHub, run_id: int, own_run: int
) -> Draw | None:
    """The trial that a run of the check calls for, if any. Nothing is written."""
    run = github.repo.get_workflow_run(run_id)
    if not (project.has_sealed_tables and _is_a_check(run)):
        return None
    hearing = Hearing(project, clone, github, run)
    if pull := hearing.pull_among(github.open_pulls()):
        with newest_ledger(project, prefer_branch=True) as ledger:
            return hearing.draw_for(pull, clone.fetch_default()[1], ledger, own_run)
    return None


def judge_run(
    project: Project, clone: Clone, github: GitHub, run_id: int | None, draw: Draw | None = None
) -> Ruling | None:
    """Settle the ledger and judge a run of the check. Doing it again changes nothing."""
    run = github.repo.get_workflow_run(run_id) if run_id else None
    hearing = Hearing(project, clone, github, run, draw) if run and _is_a_check(run) else None

    def rule(shared: SharedLedger, base: str) -> Ruling | None:
        # Listed after the ledger is fetched, so that no line is newer than the list.
        pulls = github.open_pulls()
        settle(shared, project, clone, github, pulls, base)
        if run and _is_an_audit(run, github):
            _note_audit(run, shared)
        if not (hearing and (pull := hearing.pull_among(pulls))):
            return None
        ruling = hearing.rule(pull, shared, base)
        if draw and (pull.number not in pulls or pull.head.sha != draw.commit):
            # The trial counts, though its pull request has moved on. An acceptance may not.
            n_accepted = len(shared.ledger.accepted)
            settle(shared, project, clone, github, pulls, base)
            if len(shared.ledger.accepted) < n_accepted:
                return ruling._replace(notice=notices.WITHDRAWN)
        return ruling

    if ruling := update_ledger(clone, project, rule):
        _post(ruling, github)
    return ruling


def _post(ruling: Ruling, github: GitHub) -> None:
    pull, commit, notice = ruling
    if commit != pull.head.sha:  # The comment is for the newer commit.
        with unless_gone():
            github.set_status(commit, notice.state, notice.description)
        return
    github.set_status(commit, notice.state, notice.description)
    github.comment(pull, f"{notice.body}\n\nAt {commit}.", create=not notice.is_quiet)


def _note_audit(run: "WorkflowRun", shared: SharedLedger) -> None:
    """Keep the commit from which the next audit may start. After a failure there is none."""
    if run.conclusion == "success":
        audited_file(shared.ledger).write_text(f"{run.head_sha}\n")
    else:
        audited_file(shared.ledger).unlink(missing_ok=True)


def _is_a_check(run: "WorkflowRun") -> bool:
    return _has_run(run, "check") and run.event == "pull_request"


def _is_an_audit(run: "WorkflowRun", github: GitHub) -> bool:
    is_ours = run.event in ("push", "workflow_dispatch")
    return _has_run(run, "audit") and is_ours and run.head_branch == github.repo.default_branch


def _has_run(run: "WorkflowRun", workflow: str) -> bool:
    is_of_it = run.raw_data["path"].partition("@")[0] == f".github/workflows/{workflow}.yml"
    return is_of_it and run.conclusion not in (None, "skipped", "action_required")
