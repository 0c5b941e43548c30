"""A repository on the stand-in, with a stranger's fork, and the moves that people make in it."""

import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from metafeatures.cli import main
from metafeatures.validation.github.draws import Draw
from metafeatures.validation.trials.examination import Check, Examination, source_digest
from metafeatures.validation.trials.ledger import Ledger

from .stand_in import REPOSITORY, git, zipped

PAUSE = """#!/bin/sh
[ "$PAUSE_AT" = "$(basename "$0")" ] || exit 0
touch "$PAUSE_IN/reached"
until [ -e "$PAUSE_IN/resume" ]; do sleep 0.05; done
"""


def measure_path(name):
    return f"src/measures/general/{name}.py"


def write_files(folder, files):
    """Write each text, or delete the file if it is None."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text)


class World:
    def __init__(self, hub, start, reference):
        self.hub, self.reference = hub, reference
        git(hub.folder, "clone", "--bare", start, hub.bare)
        git(hub.folder, "clone", "--bare", hub.bare, f"stranger/{REPOSITORY}.git")
        self.work, self.trusted = self.clone("stranger"), self.clone()
        git(self.work, "remote", "add", "upstream", hub.remote())

    def clone(self, *owner):
        folder = Path(tempfile.mkdtemp(dir=self.hub.folder))
        git(folder, "clone", self.hub.remote(*owner), ".")
        return folder

    def push(self, branch, files):
        """Make the fork's branch one commit on the newest main."""
        git(self.work, "fetch", "upstream")
        git(self.work, "checkout", "-B", branch, "upstream/main")
        write_files(self.work, files)
        git(self.work, "add", "--all")
        git(self.work, "commit", "--message", f"Change {branch} at {time.time_ns()}")
        git(self.work, "push", "--force", "origin", branch)

    def open(self, files, **fields):
        branch = f"branch-{len(self.hub.pulls)}"
        self.push(branch, files)
        return self.hub.open_pull("stranger", branch, **fields)

    def rewrite(self, number, files):
        self.push(self.hub.pulls[number]["head"]["ref"], files)
        self.hub.synchronise(number)

    def land(self, files):
        """Change main without the gate."""
        self.hub.merge(self.open(files))

    def examination(self, name, text, column, **fields):
        """What the check would upload for a measure with these values."""
        fields = {
            "subject": "measure",
            "digest": source_digest(text.encode()),
            "reference": self.reference.version,
            "checks": [Check("deterministic", True, "It is.")],
            "values": {"classification": {name: column}},
            "seconds": 0.001,
            **fields,
        }
        return Examination(name=name, **fields).to_json()

    def contribute(self, name, column, text=None, number=None, **fields):
        """Open or rewrite a pull request with one measure. Return its number and its run."""
        text = text or f"# {name}\n"
        if number:
            self.rewrite(number, {measure_path(name): text})
        number = number or self.open({measure_path(name): text})
        archive = zipped({"after.json": self.examination(name, text, column, **fields)})
        return number, self.hub.add_run(number, archive)

    def run(self, *arguments, folder=None):
        """Run a command in this process, in an up-to-date clone of the repository by default."""
        if folder is None:
            git(self.trusted, "pull", "--ff-only")
        with chdir(folder or self.trusted):
            return main(list(map(str, arguments)))

    def draw(self, run):
        """Act out the jobs `draw` and `trial`, and return what the first hands to the judge.

        The trial gives the values that the check gave.
        """
        own = self.hub.add_own_run("judge", event="workflow_run", conclusion=None)
        with patch.dict(os.environ, GITHUB_RUN_ID=str(own)), redirect_stdout(io.StringIO()) as out:
            assert self.run("draw", run) == 0
        if draw := out.getvalue().strip():
            with zipfile.ZipFile(io.BytesIO(self.hub.archives[run])) as archive:
                checked = json.loads(archive.read("after.json"))
            tried = checked | {"seed": Draw.parse(draw).seed}
            self.hub.archives[own] = zipped({"after.json": json.dumps(tried)})
        return draw

    def judge(self, run=None, draw=None):
        """Do as the judge workflow does at the end of a run, or by hand."""
        arguments = [run, "--trial", self.draw(run) if draw is None else draw] if run else []
        assert self.run("judge", *arguments) == 0

    def examined(self, number):
        """Really run the check on the fork's newest branch, have it judged, and give its status."""
        output = Path(tempfile.mkdtemp(dir=self.hub.folder))
        status = self.run("examine", "--base=upstream/main", "--output", output, folder=self.work)
        files = {file.name: file.read_bytes() for file in output.iterdir()}
        self.judge(self.hub.add_run(number, zipped(files) if files else None))
        return status

    def audit(self, *options):
        """Run the audit, let the judge hear of it, and return its status."""
        status = self.run("audit", *options)
        self.judge(self.hub.add_own_run("audit", conclusion="failure" if status else "success"))
        return status

    def judged(self, *arguments, **options):
        """Contribute, have it judged, and return the pull request's number."""
        number, run = self.contribute(*arguments, **options)
        self.judge(run)
        return number

    @contextmanager
    def paused_judge(self, run, hook):
        """A judge in a process of its own, held at a git hook until `resume` is called."""
        folder = self.clone()
        for hooks in (folder / ".git/hooks", self.hub.bare / "hooks"):
            (hooks / hook).write_text(PAUSE)
            (hooks / hook).chmod(0o755)
        env = os.environ | {"PAUSE_AT": hook, "PAUSE_IN": str(folder)}
        command = [
            sys.executable,
            "-m",
            "metafeatures",
            "judge",
            str(run),
            "--trial",
            self.draw(run),
        ]
        with subprocess.Popen(command, cwd=folder, env=env, start_new_session=True) as process:
            try:
                while not (folder / "reached").exists():
                    assert process.poll() is None, "The judge ended before the hook."
                    time.sleep(0.05)
                process.resume = (folder / "resume").touch
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def ledger(self):
        """The ledger branch's, once `ledger --verify` has passed on it."""
        folder = Path(tempfile.mkdtemp(dir=self.hub.folder))
        git(folder, "clone", "--branch=ledger", self.hub.bare, ".")
        path = folder / self.reference.version / "ledger.jsonl"
        assert main(["ledger", "--verify", "--ledger", str(path)]) == 0
        return Ledger(path)

    def lines(self):
        """What pull requests have added to the verified ledger."""
        entries = self.ledger().entries
        return [(e.name, e.outcome, e.pull_request) for e in entries if e.pull_request]
