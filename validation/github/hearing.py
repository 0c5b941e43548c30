"""What one run of the check earns its pull request.

Who and what is judged comes from GitHub and from git objects, never from the run's artifact.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from metafeatures.errors import InputError

from ..project import Project
from ..trials.examination import Examination
from ..trials.judge import Judge
from ..trials.ledger import Ledger
from ..trials.report import Report
from . import notices
from .api import ArtifactError, GitHub, Notice
from .artifact import AFTER, BEFORE, NAME, Artifact, fix_file
from .auditing import affected
from .branch import SharedLedger
from .change import Module, OtherChange, Refused, classify
from .clone import Clone
from .draws import Draw, seed_for
from .fixes import JudgedFix, movements, movements_from_stored, with_version_check

if TYPE_CHECKING:
    from github.PullRequest import PullRequest
    from github.WorkflowRun import WorkflowRun


class Ruling(NamedTuple):
    """What a pull request is to be told about one of its commits."""

    pull: "PullRequest"
    commit: str
    notice: Notice


@dataclass
class Hearing:
    """A run of the check, and the trial that was drawn for it, if any.

    It may be ruled on more than once, if the ledger moves.
    """

    project: Project
    clone: Clone
    github: GitHub
    run: "WorkflowRun"
    draw: Draw | None = None

    def __post_init__(self) -> None:
        if self.draw and self.draw.commit != self.run.head_sha:
            raise InputError(f"The trial was drawn for another commit than run {self.run.id} saw.")

    def pull_among(self, open_pulls: Mapping[int, "PullRequest"]) -> "PullRequest | None":
        """The one that the run saw as it now is, or else the one that the trial was drawn for."""
        if self.draw:
            number = self.draw.pull_request
            return open_pulls.get(number) or self.github.pull(number)
        # A fork's run names no pull request itself.
        source = (self.run.raw_data["head_repository"] or {}).get("id")
        seen = source, self.run.head_sha, self.run.head_branch
        for pull in open_pulls.values():
            if pull.head.repo and (pull.head.repo.id, pull.head.sha, pull.head.ref) == seen:
                return pull
        return None

    def draw_for(self, pull: "PullRequest", base: str, ledger: Ledger, own_run: int) -> Draw | None:
        """A trial, if the pull request adds a module that has passed its checks."""
        change = self._change(base)
        if pull.draft or not isinstance(change, Module) or change.old_text is not None:
            return None
        try:
            conforms = self._checked.examination(AFTER, change, ledger).conforms
        except ArtifactError:  # The judge will say why.
            return None
        seed = seed_for(change, ledger)
        return Draw(pull.number, self.run.head_sha, seed, own_run) if conforms else None

    def rule(self, pull: "PullRequest", shared: SharedLedger, base: str) -> Ruling:
        """Decide, and write what follows into `shared`."""
        try:
            notice = self._decide(pull, self._change(base), shared)
        except ArtifactError as error:
            notice = notices.unusable_notice(str(error))
        return Ruling(pull, self.run.head_sha, notice)

    def _change(self, base: str) -> Module | OtherChange | Refused:
        self.clone.fetch_commit(self.run.head_sha)
        return classify(self.clone, self.project, base, self.run.head_sha)

    def _decide(
        self, pull: "PullRequest", change: Module | OtherChange | Refused, shared: SharedLedger
    ) -> Notice:
        if isinstance(change, Refused):
            return notices.refusal_notice(change)
        if isinstance(change, OtherChange):
            return self._other_change(pull, change, shared)
        if pull.draft and not self.draw:
            return notices.DRAFT
        if change.old_text is None:
            return self._newcomer(pull, change, shared.ledger)
        fix = self._fix(change, AFTER, shared.ledger)
        self._hold([fix] if fix.passes else [], pull, shared)
        return notices.fix_notice(fix)

    def _newcomer(self, pull: "PullRequest", module: Module, ledger: Ledger) -> Notice:
        artifact = self._tried if self.draw else self._checked
        examination = artifact.examination(AFTER, module, ledger)
        if not examination.conforms:
            return notices.verdict_notice(Report(examination, "invalid", ledger.label))
        judge = self._judge_of(examination, ledger)
        holder = ledger.accepted.get(module.key)
        if holder and not (
            holder.digest == module.digest and holder.pull_request in (None, pull.number)
        ):
            return notices.taken_notice(module, holder.pull_request)
        if self.project.has_sealed_tables and not self.draw:
            report = judge.judge(examination)
            return notices.verdict_notice(report) if report.precedent else notices.UNTRIED
        _require_views(examination, self.draw.seed if self.draw else None)
        author, commit = pull.user.login, self.run.head_sha
        report = judge.record(examination, author=author, commit=commit, pull_request=pull.number)
        return notices.verdict_notice(report)

    def _fix(self, module: Module, file: str, ledger: Ledger) -> JudgedFix:
        after = with_version_check(self._checked.examination(file, module, ledger), module)
        if not after.conforms:
            return JudgedFix(after)
        judge = self._judge_of(after, ledger)
        if entry := ledger.accepted.get(module.key):
            _require_views(after, entry.seed)
            moved = movements_from_stored(self.project, ledger, after)
            return JudgedFix(after, moved, judge.compare(after))
        before = self._checked.examination(BEFORE, module.as_it_was(), ledger)
        try:
            old = self.project.readable(before.values) if before.conforms else {}
        except InputError as error:
            raise ArtifactError(str(error)) from error
        return JudgedFix(after, movements(old, self.project.readable(after.values)))

    def _other_change(
        self, pull: "PullRequest", change: OtherChange, shared: SharedLedger
    ) -> Notice:
        ledger = shared.ledger
        kept = {key: path for key, path in shared.merged.items() if key not in change.removed}
        if not (keys := affected(self.project, change.paths, kept, ledger)):
            return notices.LEFT_TO_REVIEW
        findings = self._checked.findings()
        fixes = []
        if findings.reference == ledger.opening.reference:
            modules = [module for module in change.fixes if module.key in keys]
            fixes = [self._fix(module, fix_file(module), ledger) for module in modules]
        elif self.project.ledger_path.relative_to(self.project.root).as_posix() not in change.paths:
            raise ArtifactError("The values are for another reference, and it brings no ledger.")
        notice = notices.other_change_notice(findings, fixes)
        self._hold(fixes if notice.state == "success" else [], pull, shared)
        return notice

    def _hold(self, fixes: list[JudgedFix], pull: "PullRequest", shared: SharedLedger) -> None:
        shared.drop_fixes(pull.number)
        origin = {"author": pull.user.login, "commit": self.run.head_sha}
        for fix in fixes:
            note = f"{fix.n_moved} value(s) moved"
            shared.hold_fix(fix.examination, pull.number, note=note, **origin)

    def _judge_of(self, examination: Examination, ledger: Ledger) -> Judge:
        """The judge, once it is sure that the values fit its tracks."""
        judge = self.project.open_judge(ledger)
        try:
            judge.blocks(examination.values)
        except InputError as error:
            raise ArtifactError(str(error)) from error
        return judge

    @cached_property
    def _checked(self) -> Artifact:
        # GitHub calls a job that reaches its time limit cancelled.
        if self.run.conclusion in ("cancelled", "timed_out"):
            raise ArtifactError("The check did not finish: it ran out of time, or was cancelled.")
        return self._artifact_of(self.run)

    @cached_property
    def _tried(self) -> Artifact:
        assert self.draw
        try:
            return self._artifact_of(self.github.repo.get_workflow_run(self.draw.run))
        except ArtifactError as error:
            raise ArtifactError(f"The trial did not finish. {error}") from error

    def _artifact_of(self, run: "WorkflowRun") -> Artifact:
        limit = self.project.examination_limit
        return Artifact(self.github.download(run, NAME, limit), limit)


def _require_views(examination: Examination, seed: int | None) -> None:
    if examination.is_forecast or examination.seed != seed:
        raise ArtifactError("The values are not of the views that were asked for.")
