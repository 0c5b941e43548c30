"""Run a workflow's job as a runner would: its own `run` lines, with the actions acted out."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import yaml

from .stand_in import git, zipped

ROOT = Path(__file__).parents[2]
FOLDERS = {"measures": "src/measures", "summaries": "src/summaries", "validation": "validation"}


def install(checkout):
    """The environment in which `metafeatures` is a checkout's own, as after `pip install -e`."""
    site = Path(tempfile.mkdtemp(dir=checkout.parent))
    command = site / "bin/metafeatures"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m metafeatures "$@"\n')
    command.chmod(0o755)
    (site / "metafeatures").mkdir()
    for source in (checkout / "src/metafeatures").iterdir():
        (site / "metafeatures" / source.name).symlink_to(source)
    for name, folder in FOLDERS.items():
        (site / "metafeatures" / name).symlink_to(checkout / folder)
    return {"PYTHONPATH": str(site), "PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}"}


def shell(command, folder, env):
    bash = ["bash", "-e", "-c", command]
    return subprocess.run(bash, cwd=folder, env=os.environ | env, capture_output=True, text=True)


def run_job(hub, workflow, job, ref="main", context=None, env=None, install=install):
    """Run a job from the YAML at `ref`. `context` holds the values of its `${{ }}` expressions."""
    context = {"github.token": "bot-token", **(context or {})}
    steps = yaml.safe_load(git(hub.bare, "show", f"{ref}:.github/workflows/{workflow}.yml"))
    checkout = Path(tempfile.mkdtemp(dir=hub.folder), "checkout")
    summary = checkout.with_name("summary.md")
    summary.touch()
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), **(env or {})}
    result = SimpleNamespace(status=0, log="", archive=None, checkout=checkout)

    def value(expression):
        return str(next(filter(None, map(context.get, expression[1].split(" || "))), ""))

    for step in steps["jobs"][job]["steps"]:
        action, options = step.get("uses", "").partition("@")[0], step.get("with", {})
        if action == "actions/checkout":
            depth = [] if options.get("fetch-depth") == 0 else ["--depth=1"]
            git(hub.folder, "clone", "--no-checkout", *depth, hub.remote(), checkout)
            git(checkout, "fetch", *depth, "origin", options.get("ref", ref))
            git(checkout, "checkout", "--detach", "FETCH_HEAD")
        elif action == "actions/upload-artifact":
            files = {file.name: file.read_bytes() for file in checkout.glob(f"{options['path']}/*")}
            result.archive = zipped(files) if files else None
        elif step.get("run", "").startswith("pip install"):
            env |= install(checkout)
        elif "run" in step and not result.status:
            own = {k: re.sub(r"\$\{\{ (.+?) }}", value, v) for k, v in step.get("env", {}).items()}
            done = shell(step["run"], checkout, env | own)
            result.status, result.log = done.returncode, result.log + done.stdout + done.stderr
    result.summary = summary.read_text()
    return result
