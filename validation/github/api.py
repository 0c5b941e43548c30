"""The few things that the gate asks of GitHub. PyGithub pages, retries and waits out limits."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from metafeatures.errors import InputError, require_extra

from .clone import Clone

if TYPE_CHECKING:
    from github.IssueComment import IssueComment
    from github.PullRequest import PullRequest
    from github.WorkflowRun import WorkflowRun

State: TypeAlias = Literal["success", "failure", "error", "pending"]

CONTEXT = "gate"
MARKER = "<!-- metafeatures gate -->"
ACTIONS_LOGIN = "github-actions[bot]"
LONGEST_DESCRIPTION = 140
LONGEST_BODY = 60_000
TIMEOUT = 60


class ArtifactError(InputError):
    """A run's artifact is missing or unusable: the run's fault, where the API's is not."""


@dataclass(frozen=True)
class Notice:
    """What a pull request is told: a commit status, and Markdown for the comment.

    A quiet notice starts no comment, but replaces an old one.
    """

    state: State
    description: str
    body: str
    is_quiet: bool = False


def api_url(clone: Clone) -> str | None:
    """The API of the upstream's host. A token is never sent to a host that is only guessed."""
    address = clone.address(clone.upstream)
    on_github = address is not None and address.host == "github.com"
    return os.environ.get("GITHUB_API_URL") or ("https://api.github.com" if on_github else None)


def token() -> str | None:
    """The token in the environment, under either of the names that GitHub's own tools read."""
    return os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN")


@contextmanager
def connect(clone: Clone) -> Iterator["GitHub"]:
    """The clone's upstream on GitHub. Within the block, a failed request is an `InputError`."""
    github, requests = (require_extra(name, "contribute") for name in ("github", "requests"))
    address, url, secret = clone.address(clone.upstream), api_url(clone), token()
    if not (address and url):
        raise InputError(f"The remote {clone.upstream} is not on github.com.")
    if not secret:
        raise InputError("This needs a token in GITHUB_TOKEN.")
    try:
        yield GitHub(url, secret, address.name)
    except github.GithubException as error:
        raise InputError(f"GitHub refused a request: {error}") from error
    except requests.RequestException as error:
        raise InputError(f"A request to GitHub failed: {error}") from error


@contextmanager
def unless_gone() -> Iterator[None]:
    """Pass over a request about a commit that has vanished, or a conversation that is locked."""
    from github import GithubException

    try:
        yield
    except GithubException as error:
        if error.status not in (404, 410, 422) and "locked" not in str(error):
            raise


class GitHub:
    """One repository."""

    def __init__(self, url: str, secret: str, name: str) -> None:
        from github import Auth, Github

        self._secret = secret
        client = Github(auth=Auth.Token(secret), base_url=url, per_page=100, timeout=TIMEOUT)
        self.repo = client.get_repo(name)

    def open_pulls(self) -> dict[int, "PullRequest"]:
        """The open pull requests to the default branch, by number."""
        pulls = self.repo.get_pulls(state="open", base=self.repo.default_branch)
        return {pull.number: pull for pull in pulls}

    def pull(self, number: int) -> "PullRequest | None":
        """A pull request, or None if GitHub has deleted it, as it does a spammer's."""
        from github import UnknownObjectException

        try:
            return self.repo.get_pull(number)
        except UnknownObjectException:
            return None

    def download(self, run: "WorkflowRun", name: str, limit: int) -> bytes:
        """The zip archive of a run's artifact, if it has at most `limit` bytes."""
        import requests
        from requests.adapters import HTTPAdapter, Retry

        found = [each for each in run.get_artifacts() if each.name == name and not each.expired]
        if not found:
            raise ArtifactError("The run left no examination, or it has expired.")
        artifact = max(found, key=lambda each: each.id)  # That of the run's last attempt.
        if artifact.size_in_bytes > limit:
            raise ArtifactError(f"The artifact is larger than the limit of {limit:,} bytes.")
        # PyGithub has no call for this. requests drops the token on the redirect to storage.
        retry = Retry(total=5, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504))
        with requests.Session() as session:
            for scheme in ("https://", "http://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            session.headers["Authorization"] = f"Bearer {self._secret}"
            response = session.get(artifact.archive_download_url, timeout=TIMEOUT)
        response.raise_for_status()
        return response.content

    def set_status(self, commit: str, state: State, description: str) -> None:
        """Set the gate's status on a commit."""
        self.repo.get_commit(commit).create_status(
            state, description=description[:LONGEST_DESCRIPTION], context=CONTEXT
        )

    def comment(self, pull: "PullRequest", body: str, *, create: bool = True) -> None:
        """Make the gate's one comment say this. Without `create`, only an old one is edited."""
        from github import UnknownObjectException

        body = f"{MARKER}\n{_shortened(body)}"
        if not (comments := _own_comments(pull)) and create:
            pull.create_issue_comment(body)
            comments = _own_comments(pull)  # Another judge may have made one at the same time.
        if comments and comments[0].body != body:
            comments[0].edit(body)
        for extra in comments[1:]:
            with suppress(UnknownObjectException):
                extra.delete()

    def pulls_from(self, head: str, state: str) -> list["PullRequest"]:
        """The pull requests from a branch, given as `owner:branch`."""
        return list(self.repo.get_pulls(state=state, head=head))

    def open_pull(self, head: str, title: str, body: str, *, update: bool = False) -> str:
        """Open a pull request from `owner:branch` unless one is open, and return its address."""
        for pull in self.pulls_from(head, "open"):
            if update:
                pull.edit(title=title, body=_shortened(body))
            return pull.html_url
        base = self.repo.default_branch
        return self.repo.create_pull(
            title=title, body=_shortened(body), base=base, head=head
        ).html_url

    def publish(self, tag: str, notes: str, wheel: Path) -> str:
        """Make a release of a tag with its wheel, and return its address."""
        release = self.repo.create_git_release(tag, tag, notes, draft=True)
        release.upload_asset(str(wheel), content_type="application/zip")
        # Published last, because an immutable release takes no more files.
        return release.update_release(tag, notes, draft=False).html_url


def _own_comments(pull: "PullRequest") -> list["IssueComment"]:
    # Anyone can post the marker, and could later rewrite a verdict that was put in their comment.
    return [
        comment
        for comment in pull.get_issue_comments()
        if comment.body.startswith(MARKER) and comment.user and comment.user.login == ACTIONS_LOGIN
    ]


def _shortened(body: str) -> str:
    """Cut between lines, where no code span is left open."""
    if len(body) <= LONGEST_BODY:
        return body
    return body[:LONGEST_BODY].rpartition("\n")[0] + "\n\nThe rest is cut."
