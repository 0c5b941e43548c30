"""From `init` to an installed project, by the workflows' own commands, on a stand-in for GitHub."""

import io
import os
import shlex
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from metafeatures.cli import main
from metafeatures.validation.features.project import FeatureProject
from metafeatures.validation.trials.ledger import Ledger

from ..gate.conftest import reference  # noqa: F401
from ..github.conftest import hub  # noqa: F401
from ..github.runner import run_job, run_judge, shell
from ..github.stand_in import git
from ..github.world import World
from .test_released_project import SIZE, unpack

FEATURE = """import numpy as np
from metafeatures import Feature
feature = Feature({column!r}, lambda cells: np.abs(cells) / 10)
"""


def this_environment(checkout):
    return {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def test_an_accepted_and_a_rejected_pull_request(hub, houses, new_houses, tmp_path):  # noqa: F811
    pytest.importorskip("setuptools", "77", reason="The wheel is built without a package index")
    houses.to_csv(tmp_path / "houses.csv", index=False)
    start = tmp_path / "town"
    assert main(["init", str(tmp_path / "houses.csv"), str(start), "--target", "price"]) == 0
    world = World(hub, start, reference=None)

    def run(workflow, job, ref="main", context=None):
        done = run_job(hub, workflow, job, ref, context, install=this_environment)
        assert done.status == 0, done.log
        return done

    def judge(number):
        hub.merge_commit(number)
        check = run("check", "examine", f"refs/pull/{number}/merge")
        jobs = run_judge(hub, hub.add_run(number, check.archive), install=this_environment)
        assert "trial" not in jobs
        return hub.state(number)

    (tmp_path / "size.py").write_text(FEATURE.format(column="area"))
    stranger = this_environment(None) | {"GITHUB_TOKEN": "stranger-token"}
    submitted = shell(f"metafeatures submit {tmp_path / 'size.py'}", world.work, stranger)
    assert submitted.stdout.strip().endswith("/pull/1"), submitted.stdout + submitted.stderr
    assert judge(1) == "success"
    assert "### Accepted: feature `size`" in hub.comment(1)
    before = {"github.event.before": git(hub.bare, "rev-parse", "main")}
    hub.merge(1)
    assert "0 finding(s), with 1 accepted" in run("audit", "audit", context=before).summary

    assert judge(world.open({"src/town/features/luck.py": FEATURE.format(column="noise")})) == (
        "failure"
    )
    assert "### Rejected: feature `luck`" in hub.comment(2)
    git(tmp_path, "clone", "--branch=ledger", hub.bare, "ledger")
    entries = Ledger(next(tmp_path.glob("ledger/*/ledger.jsonl"))).entries
    assert [(e.name, e.verdict, e.author) for e in entries] == [
        ("size", "accepted", "stranger"),
        ("luck", "rejected", "stranger"),
    ]

    python = shlex.quote(sys.executable)
    pip = f"{python} -m pip install --no-deps --no-compile --target installed"
    installed = shell(f"{pip} git+file://{hub.bare}", tmp_path, {})
    assert installed.returncode == 0, installed.stderr
    (tmp_path / "elsewhere").mkdir()
    new_houses.to_csv(tmp_path / "elsewhere/new.csv", index=False)
    user = {"PYTHONPATH": str(tmp_path / "installed")}
    transformed = shell(f"{python} -m town new.csv", tmp_path / "elsewhere", user)
    expected = pd.DataFrame({"size": new_houses.area / 10})
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(transformed.stdout)), expected)


def test_the_workflows_that_version_0_1_0_wrote_still_run(hub, tmp_path):  # noqa: F811
    start = unpack(tmp_path / "town")
    for command in ["init"], ["add", "--all"], ["commit", "--message=Start"]:
        git(start, *command)
    number = World(hub, start, reference=None).open({"src/town/features/size.py": SIZE})
    hub.merge_commit(number)
    check = run_job(hub, "check", "examine", "refs/pull/1/merge", install=this_environment)
    event = {"github.event.workflow_run.id": hub.add_run(number, check.archive)}
    judge = run_job(hub, "judge", "judge", context=event, install=this_environment)
    assert hub.state(number) == "success", check.log + judge.log
    before = {"github.event.before": git(hub.bare, "rev-parse", "main")}
    hub.merge(number)
    audit = run_job(hub, "audit", "audit", context=before, install=this_environment)
    assert "0 finding(s), with 2 accepted" in audit.log


def test_no_cell_of_an_external_table_reaches_github(hub, houses, tmp_path, monkeypatch):  # noqa: F811
    table = tmp_path / "private.csv"
    houses.to_csv(table, index=False)
    assert main(["init", str(table), str(tmp_path / "town"), "--target=price", "--external"]) == 0
    monkeypatch.setenv("METAFEATURES_TABLE", str(table.rename(tmp_path / "on-the-runner.csv")))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    world, path = World(hub, tmp_path / "town", reference=None), "src/town/features/place.py"
    text = (
        "from sklearn.preprocessing import OneHotEncoder\nfrom metafeatures import Feature\n"
        "feature = Feature(['street', 'area'], ('street', OneHotEncoder({})))\n"
    )
    for options, state in ("", "failure"), ("handle_unknown='ignore'", "success"):
        number = world.open({path: text.format(options)})
        world.examined(number)
        assert hub.state(number) == state
    assert "handle_unknown" in hub.comment(1)
    assert "new value" not in hub.comment(1)
    hub.merge(number)
    fix = world.open({path: text.format(options).replace(")))", ")), version=2)")})
    assert (world.examined(fix), hub.state(fix)) == (0, "success")

    git(tmp_path, "clone", "--branch=ledger", hub.bare, "ledger")
    stored = [file.read_text() for file in tmp_path.glob("ledger/*/**/*.json*")]
    archives = [zipfile.ZipFile(io.BytesIO(archive)) for archive in hub.archives.values()]
    uploaded = [archive.read("after.json").decode() for archive in archives]
    assert (len(stored), len(uploaded)) == (3, 3)
    everything = " ".join([*stored, *uploaded, *map(hub.comment, hub.pulls)])
    assert "Elm" not in everything
    assert ", ".join(map(str, houses.area[:3])) not in everything
    ledger = Ledger(next(tmp_path.glob("ledger/*/ledger.jsonl")))
    values = FeatureProject(world.trusted).readable(ledger.values(ledger.accepted["feature place"]))
    assert values["regression"]["column 1"].tolist() == houses.area.tolist()
