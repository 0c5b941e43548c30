"""The workflows' own commands, from their YAML, in real processes on a copy of the project."""

import io
import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from types import SimpleNamespace

import pytest
import yaml

from metafeatures.validation.github.draws import Draw

from .runner import ROOT, install, run_job, run_judge, shell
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
    body = "return float((data.numeric == data.numeric.min(axis=0)).mean())"
    file = write_measure("share_of_zeros", body)
    stranger = install(world.work) | {"GITHUB_TOKEN": "stranger-token"}
    submitted = shell(f"metafeatures submit {file} --group fresh", world.work, stranger)
    assert submitted.stdout.strip() == f"{hub.url}/acme/catalogue/pull/1", submitted.stderr

    hub.merge_commit(1)
    check = succeeds(run_job(hub, "check", "examine", "refs/pull/1/merge"))
    assert "`deterministic`" in check.summary
    assert "p =" not in check.log + check.summary
    jobs = run_judge(hub, hub.add_run(1, check.archive), env={"PYTHONVERBOSE": "1"})
    for trusted in jobs["draw"], jobs["judge"]:
        assert "import 'metafeatures.validation.trials.judge'" in trusted.log
        assert "import 'metafeatures.measures." not in trusted.log
        assert "import 'metafeatures.summaries." not in trusted.log
    seed = Draw.parse(jobs["draw"].outputs["trial"]).seed
    assert world.ledger().accepted["measure share_of_zeros"].seed == seed
    assert hub.state(1) == "success"
    assert "### Accepted: measure `share_of_zeros`" in hub.comment(1)
    assert "### Accepted" in jobs["judge"].summary

    before = {"github.event.before": git(hub.bare, "rev-parse", "main")}
    hub.merge(1)
    audit = succeeds(run_job(hub, "audit", "audit", context=before))
    assert "0 finding(s), with 3 accepted module(s) run again" in audit.summary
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
    assert "Nothing is harmful" in succeeds(run_job(hub, "release", "freeze")).log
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


def jobs_of(workflow):
    return yaml.safe_load((ROOT / f".github/workflows/{workflow}.yml").read_text())["jobs"]


def test_the_job_that_holds_a_trial_has_nothing_to_steal_and_cannot_stop_the_judge():
    jobs = jobs_of("judge")
    assert jobs["trial"]["permissions"] == {"contents": "read"}
    assert jobs["trial"]["cache-mode"] == "none"
    assert "secrets." not in str(jobs["trial"])
    assert "outputs" not in jobs["trial"]
    assert jobs["judge"]["if"] == "always()"


@pytest.mark.parametrize(
    ("action", "changes", "starts"),
    [
        ("edited", {"base": {"ref": {"from": "develop"}}}, True),
        ("edited", {"title": {"from": "Old"}}, False),
        ("synchronize", {}, True),
        ("closed", {}, False),
    ],
)
def test_a_change_of_base_starts_the_check_and_a_new_title_does_not(action, changes, starts):
    workflow = yaml.safe_load((ROOT / ".github/workflows/check.yml").read_text())
    assert action in workflow[True]["pull_request"]["types"]
    condition = workflow["jobs"]["examine"]["if"].replace("&&", "and").replace("||", "or")
    event = SimpleNamespace(action=action, changes=SimpleNamespace(base=changes.get("base")))
    assert bool(eval(condition, {"github": SimpleNamespace(event=event)})) == starts


def test_the_pages_actions_are_of_the_current_major_version():
    used = {step.get("uses") for job in jobs_of("site").values() for step in job["steps"]}
    assert {"actions/upload-pages-artifact@v5", "actions/deploy-pages@v5"} <= used


def test_the_documented_ruleset_requires_each_job_of_the_tests():
    manual = (ROOT / "docs/maintainers.md").read_text()
    (ruleset,) = [line for line in manual.splitlines() if line.startswith("| Ruleset for `main`")]
    for python in jobs_of("tests")["tests"]["strategy"]["matrix"]["python"]:
        assert f"`tests ({python})`" in ruleset
    assert "not on Enterprise Server" in " ".join(manual.split())


def test_ci_finds_the_newest_python_or_the_only_one(tmp_path):
    def python(path, reply):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"#!/bin/sh\n{reply}\n")
        (tmp_path / path).chmod(0o755)

    def newest():
        env = {"PATH": str(tmp_path / "bin"), "PYENV_ROOT": str(tmp_path)}
        return subprocess.check_output(ROOT / ".ci/newest-python", env=env, text=True).strip()

    python("bin/python3", "echo 11 only")
    for tool in "bash", "cut", "grep", "sort", "tail":
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    assert newest() == "only"
    python("versions/3.9.1/bin/python3", "echo 9 older")
    python("versions/3.13.0/bin/python3", "echo 13 newer")
    python("bin/python3.14", "exit 127")  # As pyenv's shim does for a version that is not active.
    assert newest() == "newer"
