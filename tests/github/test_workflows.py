"""The workflows' own commands, from their YAML, in real processes on a copy of the project."""

import io
import json
import shutil
import sys
import tomllib
import zipfile

import pytest
import yaml

from .runner import ROOT, install, run_job, shell
from .stand_in import git

TABLE = "x,y\n0,a\n1,a\n2,b\n3,b\n"
EXTRACT = "metafeatures extract table.csv --target y --format json"
FOUNDING = {"nr_inst", "freq_class.mean", "freq_class.sd"}


@pytest.fixture
def world(make_world, tmp_path):
    pytest.importorskip("setuptools", "77", reason="The wheel is built without a package index")
    start = tmp_path / "start"
    ignore = shutil.ignore_patterns("__pycache__", "ledger-values", "curated-*.json")
    for folder in ("src", "validation", ".github"):
        shutil.copytree(ROOT / folder, start / folder, ignore=ignore)
    for file in ("pyproject.toml", "build_backend.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, start)
    (tmp_path / "table.csv").write_text(TABLE)
    return make_world(start)


def succeeds(job):
    assert job.status == 0, job.log
    return job


def test_from_a_fork_to_the_default_output_and_a_release(world, hub, write_measure, tmp_path):
    body = "return float((data.numeric == 0).mean())"
    file = write_measure("share_of_zeros", body)
    stranger = install(world.work) | {"GITHUB_TOKEN": "stranger-token"}
    submitted = shell(f"metafeatures submit {file} --group fresh", world.work, stranger)
    assert submitted.stdout.strip() == f"{hub.url}/acme/catalogue/pull/1", submitted.stderr

    hub.merge_commit(1)
    check = succeeds(run_job(hub, "check", "examine", "refs/pull/1/merge"))
    assert "`deterministic`" in check.summary
    assert "p =" not in check.log + check.summary
    event = {"github.event.workflow_run.id": hub.add_run(1, check.archive)}
    judge = succeeds(run_job(hub, "judge", "judge", context=event, env={"PYTHONVERBOSE": "1"}))
    assert "import 'metafeatures.validation.trials.judge'" in judge.log
    assert "import 'metafeatures.measures." not in judge.log
    assert "import 'metafeatures.summaries." not in judge.log
    assert hub.state(1) == "success"
    assert "### Accepted: measure `share_of_zeros`" in hub.comment(1)
    assert "### Accepted" in judge.summary

    before = {"github.event.before": git(hub.bare, "rev-parse", "main")}
    hub.merge(1)
    audit = succeeds(run_job(hub, "audit", "audit", context=before))
    assert "0 finding(s), with 1 accepted module(s) run again" in audit.summary
    assert "Nothing is redundant" in succeeds(run_job(hub, "audit", "prune")).log
    assert world.lines() == [("share_of_zeros", "accepted", 1)]

    pip = f"{sys.executable} -m pip install --no-deps --no-compile --target installed"
    assert shell(f"{pip} git+file://{hub.bare}", tmp_path, {}).returncode == 0
    user = {"PYTHONPATH": str(tmp_path / "installed")}
    extracted = shell(f"PATH=installed/bin; {EXTRACT}", tmp_path, user)  # So without git.
    values = json.loads(extracted.stdout)["values"]
    assert set(values) == FOUNDING | {"share_of_zeros"}
    assert values["share_of_zeros"] == 0.25

    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    tag = {"GITHUB_REF_NAME": f"v{version}"}
    assert "not frozen" in run_job(hub, "release", "publish", env=tag).log
    succeeds(run_job(hub, "release", "freeze"))
    assert hub.pulls[2]["title"] == "Freeze curated-1"
    hub.merge(2)
    assert "share_of_zeros" in git(hub.bare, "show", "main:validation/ledger.jsonl")
    succeeds(run_job(hub, "release", "publish", env=tag))
    assert [(each["tag_name"], each["draft"]) for each in hub.releases] == [(f"v{version}", False)]
    with zipfile.ZipFile(
        io.BytesIO(hub.archives[f"metafeatures-{version}-py3-none-any.whl"])
    ) as wheel:
        frozen = json.loads(wheel.read("metafeatures/data/curated/curated-1.json"))
    assert frozen["outputs"] == list(values)


def test_only_the_default_branchs_code_meets_a_write_token():
    for path in (ROOT / ".github/workflows").glob("*.yml"):
        workflow = yaml.safe_load(path.read_text())
        triggers = workflow[True]  # YAML reads the key `on` as a boolean.
        assert "pull_request_target" not in triggers
        for job in workflow["jobs"].values():
            if "write" in job.get("permissions", workflow["permissions"]).values():
                assert "pull_request" not in triggers
                refs = {step.get("with", {}).get("ref") for step in job["steps"]}
                assert refs <= {None, "main"}
