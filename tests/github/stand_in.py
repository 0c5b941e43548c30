"""A stand-in for GitHub: real bare repositories, and its REST API on the loopback interface.

It follows the documented pagination, errors, rate limits, length limits and artifact redirects.
"""

import io
import itertools
import json
import re
import subprocess
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

OWNER, REPOSITORY = "acme", "catalogue"
BOT = "github-actions[bot]"
LOGINS = {"bot-token": BOT, "stranger-token": "stranger", "fine-grained-token": "narrow"}


def git(folder, *arguments):
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Refusal(Exception):
    def __init__(self, status, message, headers=None):
        self.reply = status, {"message": message, "status": str(status)}, headers or {}


def primary_rate_limit():
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 1)}
    return Refusal(403, "API rate limit exceeded for installation ID 1.", headers)


def secondary_rate_limit():
    return Refusal(403, "You have exceeded a secondary rate limit.", {"retry-after": "1"})


class StandIn:
    """`refusals` maps `"METHOD /end/of/path"` to the error that the next such request gets."""

    def __init__(self, folder):
        self.folder, self.bare = folder, folder / OWNER / f"{REPOSITORY}.git"
        self.pulls, self.comments, self.runs, self.releases = {}, {}, {}, []
        self.statuses, self.archives, self.refusals, self.requests = {}, {}, {}, []
        self._ids, self._lock = itertools.count(1000), threading.RLock()
        self._servers = [self._serve(self._api), self._serve(self._storage)]
        self.url, self._storage_url = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)
        self._repo = f"{self.url}/repos/{OWNER}/{REPOSITORY}"

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def remote(self, owner=OWNER):
        return f"{self.url}/{owner}/{REPOSITORY}.git"

    def open_pull(self, owner, branch, **fields):
        number = len(self.pulls) + 1
        self.pulls[number] = {
            "number": number,
            "url": f"{self._repo}/pulls/{number}",
            "issue_url": f"{self._repo}/issues/{number}",
            "html_url": f"{self.url}/{OWNER}/{REPOSITORY}/pull/{number}",
            "state": "open",
            "draft": False,
            "merged_at": None,
            "user": {"login": owner},
            "base": {"ref": "main"},
            "head": {"label": f"{owner}:{branch}", "ref": branch, "repo": self._about(owner)},
            **fields,
        }
        self.synchronise(number)
        return number

    def synchronise(self, number):
        """Notice a push to the pull request's branch."""
        head, reference = self.pulls[number]["head"], f"refs/pull/{number}/head"
        source = self.folder / f"{head['repo']['full_name']}.git"
        git(self.bare, "fetch", source, f"+refs/heads/{head['ref']}:{reference}")
        head["sha"] = git(self.bare, "rev-parse", reference)

    def merge_commit(self, number):
        """The commit that a `pull_request` run checks out."""
        head = self.pulls[number]["head"]["sha"]
        tree = git(self.bare, "merge-tree", "--write-tree", "main", head)
        commit = git(self.bare, "commit-tree", tree, "-p", "main", "-p", head, "-m", "Merge")
        git(self.bare, "update-ref", f"refs/pull/{number}/merge", commit)
        return commit

    def merge(self, number):
        self.pulls[number]["merge_commit_sha"] = commit = self.merge_commit(number)
        git(self.bare, "update-ref", "refs/heads/main", commit)
        self.pulls[number] |= {"state": "closed", "merged_at": "2027-01-01T00:00:00Z"}

    def add_run(self, number, archive=None, **fields):
        run, head = next(self._ids), self.pulls[number]["head"]
        self.runs[run] = {
            "id": run,
            "url": f"{self._repo}/actions/runs/{run}",
            "artifacts_url": f"{self._repo}/actions/runs/{run}/artifacts",
            "event": "pull_request",
            "path": ".github/workflows/check.yml",
            "conclusion": "success",
            "head_sha": head["sha"],
            "head_branch": head["ref"],
            "head_repository": head["repo"],
            "pull_requests": [],  # As it is for a fork.
            **fields,
        }
        if archive is not None:
            self.archives[run] = archive
        return run

    def add_own_run(self, workflow, archive=None, **fields):
        """A run on the newest commit of the default branch."""
        run = self.add_run(next(iter(self.pulls)), archive, head_repository=self._about(OWNER))
        commit = git(self.bare, "rev-parse", "main")
        self.runs[run] |= {"path": f".github/workflows/{workflow}.yml", "head_branch": "main"}
        self.runs[run] |= {"event": "push", "head_sha": commit, **fields}
        return run

    def add_comment(self, number, login, body):
        id = next(self._ids)
        url = f"{self._repo}/issues/comments/{id}"
        self.comments[id] = {"id": id, "url": url, "body": body, "user": {"login": login}}
        self.comments[id]["issue_url"] = f"{self._repo}/issues/{number}"
        return self.comments[id]

    def comments_on(self, number):
        return [c for c in self.comments.values() if c["issue_url"].endswith(f"/{number}")]

    def comment(self, number):
        """The gate's comment, of which there must be just one."""
        (body,) = [c["body"] for c in self.comments_on(number) if c["user"]["login"] == BOT]
        return body

    def state(self, number):
        return self.statuses.get(self.pulls[number]["head"]["sha"], {}).get("state")

    def _about(self, owner):
        name = f"{owner}/{REPOSITORY}"
        about = {"id": int.from_bytes(owner.encode()[:6]), "full_name": name, "fork": False}
        about |= {"owner": {"login": owner}, "default_branch": "main"}
        parent = {} if owner == OWNER else {"fork": True, "parent": self._about(OWNER)}
        return {**about, "url": f"{self.url}/repos/{name}", **parent}

    def _serve(self, respond):
        lock = self._lock

        class Handler(BaseHTTPRequestHandler):
            def reply(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                try:
                    with lock:
                        status, content, headers = respond(self, body)
                except Refusal as refusal:
                    status, content, headers = refusal.reply
                if not isinstance(content, bytes):
                    content = json.dumps(content).encode()
                    headers = {"Content-Type": "application/json", **headers}
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = do_PATCH = do_DELETE = reply

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        return server

    def _storage(self, request, body):
        if "Authorization" in request.headers:
            raise Refusal(400, "The token was sent to the storage host.")
        return 200, self.archives[int(request.path[1:])], {}

    def _api(self, request, body):
        address = urlsplit(request.path)
        method, path, query = request.command, address.path, dict(parse_qsl(address.query))
        self.requests.append(f"{method} {request.path}")
        login = LOGINS.get(request.headers.get("Authorization", "").rpartition(" ")[2])
        if not login:
            raise Refusal(401, "Bad credentials")
        for key in self.refusals:
            if method == key.split()[0] and path.endswith(key.split()[1]):
                raise self.refusals.pop(key)
        fields = json.loads(body) if body and "json" in request.headers["Content-Type"] else {}
        if len(fields.get("body", "")) > 65_536 or len(fields.get("description", "")) > 140:
            raise Refusal(422, "Validation Failed")
        _, _, owner, _, *parts = [int(p) if p.isdecimal() else p for p in path.split("/")]
        try:
            if method == "GET":
                return self._get(owner, parts, path, query)
            return self._write(method, parts, login, fields or {**query, "content": body})
        except (KeyError, IndexError):
            raise Refusal(404, "Not Found") from None

    def _get(self, owner, parts, path, query):
        match parts:
            case []:
                return 200, self._about(owner), {}
            case ["pulls"]:
                pulls = [
                    pull
                    for pull in reversed(self.pulls.values())
                    if query.get("state", "open") in (pull["state"], "all")
                    and query.get("head") in (pull["head"]["label"], None)
                    and query.get("base") in (pull["base"]["ref"], None)
                ]
                return self._page(pulls, path, query)
            case ["pulls", number]:
                return 200, self.pulls[number], {}
            case ["issues", number, "comments"]:
                return self._page(self.comments_on(number), path, query)
            case ["commits", sha]:
                return 200, {"sha": sha, "url": f"{self._repo}/commits/{sha}"}, {}
            case ["actions", "runs", run]:
                return 200, self.runs[run], {}
            case ["actions", "runs", run, "artifacts"]:
                found = [self._artifact(run)] if run in self.archives else []
                return 200, {"total_count": len(found), "artifacts": found}, {}
            case ["actions", "artifacts", run, "zip"]:
                return 302, b"", {"Location": f"{self._storage_url}/{run}"}
        raise KeyError(path)

    def _write(self, method, parts, login, fields):
        if login != BOT and (login, method, parts) != ("stranger", "POST", ["pulls"]):
            raise Refusal(403, "Resource not accessible by personal access token")
        match method, *parts:
            case "POST", "pulls":
                head = fields.pop("head")
                if any(
                    p["head"]["label"] == head and p["state"] == "open" for p in self.pulls.values()
                ):
                    raise Refusal(422, "Validation Failed")
                number = self.open_pull(
                    *head.split(":"), title=fields["title"], body=fields["body"]
                )
                return 201, self.pulls[number], {}
            case "PATCH", "pulls", number:
                self.pulls[number] |= fields
                self.synchronise(number)
                return 200, self.pulls[number], {}
            case "POST", "issues", number, "comments":
                return 201, self.add_comment(number, login, fields["body"]), {}
            case "PATCH", "issues", "comments", id:
                self.comments[id] |= fields
                return 200, self.comments[id], {}
            case "DELETE", "issues", "comments", id:
                del self.comments[id]
                return 204, b"", {}
            case "POST", "statuses", sha if re.fullmatch("[0-9a-f]{40}", sha):
                self.statuses[sha] = fields
                return 201, fields, {}
            case "POST", "releases":
                url = f"{self._repo}/releases/{len(self.releases)}"
                links = {"url": url, "html_url": url, "upload_url": f"{url}/assets{{?name,label}}"}
                self.releases.append({**fields, **links})
                return 201, self.releases[-1], {}
            case "POST", "releases", id, "assets":
                self.archives[fields["name"]] = fields["content"]
                return 201, {"name": fields["name"], "url": f"{self._repo}/releases/assets/1"}, {}
            case "PATCH", "releases", id:
                self.releases[id] |= fields
                return 200, self.releases[id], {}
        raise KeyError(parts)

    def _artifact(self, run):
        return {
            "id": run,
            "name": "examination",
            "url": f"{self._repo}/actions/artifacts/{run}",
            "archive_download_url": f"{self._repo}/actions/artifacts/{run}/zip",
            "size_in_bytes": len(self.archives[run]),
            "expired": self.runs[run].get("artifact_expired", False),
        }

    def _page(self, items, path, query):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        headers = {}
        if page * size < len(items):
            following = urlencode({**query, "page": page + 1})
            headers["link"] = f'<{self.url}{path}?{following}>; rel="next"'
        return 200, items[(page - 1) * size : page * size], headers
