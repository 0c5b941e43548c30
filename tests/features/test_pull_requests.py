"""From `init` to an installed project, by the workflows' own commands, on a stand-in for GitHub."""

import io
import os
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

from metafeatures.cli import main
from metafeatures.validation.trials.ledger import Ledger

from ..gate.conftest import reference  # noqa: F401
from ..github.conftest import hub  # noqa: F401
from ..github.runner import run_job, shell
from ..github.stand_in import git
from ..github.world import World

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
        event = {"github.event.workflow_run.id": hub.add_run(number, check.archive)}
        run("judge", "judge", context=event)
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
