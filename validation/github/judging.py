"""The privileged step: settle the ledger, judge one run's numbers, and then say so.

Who and what is judged comes from GitHub and from git objects, never from the run's artifact.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from metafeatures.errors import InputError

from ..project import Project
from ..trials.examination import Examination
from ..trials.judge import Report, to_blocks
from . import artifact, notices
from .api import ArtifactError, GitHub, Notice
from .branch import SharedLedger, update_ledger
from .change import Module, Unjudged, classify
from .clone import Clone
from .fixes import movements, with_version_check
from .settling import settle

if TYPE_CHECKING:
    from github.PullRequest import PullRequest
    from github.WorkflowRun import WorkflowRun

CHECK_WORKFLOW = ".github/workflows/check.yml"


@dataclass(frozen=True)
class Ruling:
    """What one pull request is to be told. A `quiet` one starts no comment."""

    pull: "PullRequest"
    notice: Notice
    quiet: bool = False


def judge_run(project: Project, clone: Clone, github: GitHub, run_id: int | None) -> Ruling | None:
    """Settle the ledger and judge a run of the check. Doing it again changes nothing."""
    run = github.repo.get_workflow_run(run_id) if run_id else None
    hearing = Hearing(project, clone, github, run) if run and _is_a_check(run) else None

    def rule(shared: SharedLedger, base: str) -> Ruling | None:
        # Listed after the ledger is fetched, so that no line is newer than the list.
        pulls = github.open_pulls()
        settle(shared, project, clone, github, pulls)
        for pull in pulls.values():
            if hearing and hearing.is_of(pull):
                return hearing.rule(pull, shared, base)
        return None

    if ruling := update_ledger(clone, project, rule):
        pull, notice = ruling.pull, ruling.notice
        github.set_status(pull.head.sha, notice.state, notice.description)
        github.comment(pull, f"{notice.body}\n\nAt {pull.head.sha}.", create=not ruling.quiet)
    return ruling


@dataclass
class Hearing:
    """One run of the check, which may be ruled on more than once if the ledger moves."""

    project: Project
    clone: Clone
    github: GitHub
    run: "WorkflowRun"

    def is_of(self, pull: "PullRequest") -> bool:
        """Whether the run saw the pull request as it now is. A fork's run names none itself."""
        run, head = self.run, pull.head
        source = (run.raw_data["head_repository"] or {}).get("id")
        same_source = head.repo is not None and head.repo.id == source
        return same_source and (head.sha, head.ref) == (run.head_sha, run.head_branch)

    def rule(self, pull: "PullRequest", shared: SharedLedger, base: str) -> Ruling:
        """Decide, and write what follows into `shared`."""
        self.clone.fetch_commit(pull.head.sha)
        change = classify(self.clone, self.project, base, pull.head.sha)
        if isinstance(change, Unjudged):
            return Ruling(pull, notices.unjudged_notice(change), quiet=change.kind == "review")
        if pull.draft:
            return Ruling(pull, notices.DRAFT, quiet=True)
        try:
            return Ruling(pull, self._decide(pull, change, shared))
        except ArtifactError as error:
            return Ruling(pull, notices.unusable_notice(str(error)))

    @cached_property
    def _archive(self) -> bytes:
        return self.github.download(self.run, artifact.NAME, self.project.examination_limit)

    def _decide(self, pull: "PullRequest", module: Module, shared: SharedLedger) -> Notice:
        ledger, limit = shared.ledger, self.project.examination_limit
        after, before = artifact.read_artifact(self._archive, module, limit)
        after = with_version_check(after, module)
        if not after.conforms:
            return notices.verdict_notice(Report(after, "invalid", ledger.label))
        judge = self.project.open_judge(ledger)
        try:
            _require_current(after, ledger.opening.reference)
            to_blocks(after.values, judge.tracks)
        except InputError as error:
            raise ArtifactError(str(error)) from error
        author, commit = pull.user.login, pull.head.sha
        if before is not None:
            moved = movements(before.values, after.values)
            note = f"{sum(each.n_moved for each in moved)} value(s) moved"
            shared.hold_fix(after, pull.number, author=author, commit=commit, note=note)
            return notices.fix_notice(after, moved)
        holder = ledger.accepted.get(module.key)
        if holder and not (
            holder.digest == module.digest and holder.pull_request in (None, pull.number)
        ):
            return notices.taken_notice(module, holder.pull_request)
        report = judge.record(after, author=author, commit=commit, pull_request=pull.number)
        return notices.verdict_notice(report)


def _is_a_check(run: "WorkflowRun") -> bool:
    path = run.raw_data["path"].partition("@")[0]
    ran = run.conclusion not in (None, "skipped", "cancelled", "action_required")
    return ran and (run.event, path) == ("pull_request", CHECK_WORKFLOW)


def _require_current(examination: Examination, reference: str) -> None:
    if examination.reference != reference:
        raise InputError(f"The values are for another reference than {reference}.")
