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
    (site / "mypy.py").touch()  # It would take half a minute in each job, and has its own tests.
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
    outputs = checkout.with_name("outputs")
    outputs.touch()
    files = {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(outputs)}
    env = {"GITHUB_ACTIONS": "true", **files, **(env or {})}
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
            declared = steps.get("env", {}) | step.get("env", {})
            own = {name: re.sub(r"\$\{\{ (.+?) }}", value, text) for name, text in declared.items()}
            done = shell(step["run"], checkout, env | own)
            result.status, result.log = done.returncode, result.log + done.stdout + done.stderr
    result.summary = summary.read_text()
    result.outputs = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
    return result


def run_judge(hub, run, **options):
    """Run the jobs of the judge workflow at the end of a run, and return them by name."""
    own = hub.add_own_run("judge", event="workflow_run", conclusion=None)
    options["env"] = {"GITHUB_RUN_ID": str(own), **options.get("env", {})}
    context, jobs = {"github.event.workflow_run.id": run}, {}
    if hub.runs[run]["event"] == "pull_request":
        jobs["draw"] = run_job(hub, "judge", "draw", context=context, **options)
        context["needs.draw.outputs.trial"] = jobs["draw"].outputs.get("trial")
    if context.get("needs.draw.outputs.trial"):
        jobs["trial"] = run_job(hub, "judge", "trial", context=context, **options)
        hub.archives[own] = jobs["trial"].archive
    jobs["judge"] = run_job(hub, "judge", "judge", context=context, **options)
    assert not any(job.status for job in jobs.values()), [job.log[-2000:] for job in jobs.values()]
    return jobs
