"""From a new file to the default output of `extract`, by commands alone, in a real clone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from metafeatures.validation.trials.standing import publish

ROOT = Path(__file__).parents[2]
FOLDERS = {"measures": "src/measures", "summaries": "src/summaries", "validation": "validation"}
ZEROS = "return float((data.numeric == data.numeric.min(axis=0)).mean())"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def clone(tmp_path, ledger_path):
    """A clone whose ledger is kept on the small reference."""
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    for folder in ("src", "validation"):
        ignore = shutil.ignore_patterns("__pycache__", "data", "ledger.jsonl", "ledger-values")
        shutil.copytree(ROOT / folder, origin / folder, ignore=ignore)
    shutil.copytree(ledger_path.parent, origin / "validation", dirs_exist_ok=True)
    shutil.copy(ROOT / ".gitignore", origin)
    data = origin / "src/metafeatures/data"
    shutil.copytree(
        ROOT / "src/metafeatures/data", data, ignore=shutil.ignore_patterns("reference")
    )
    publish(origin / "validation/ledger.jsonl")
    git(origin, "init", "--initial-branch=main")
    git(origin, "add", ".")
    git(origin, "commit", "--message=Start")
    git(tmp_path, "clone", "origin", "clone")
    # The layout of an editable install, ahead of the one that runs the tests.
    package = tmp_path / "site" / "metafeatures"
    package.mkdir(parents=True)
    for source in (clone / "src/metafeatures").iterdir():
        (package / source.name).symlink_to(source)
    for name, folder in FOLDERS.items():
        (package / name).symlink_to(clone / folder)
    return clone


def test_a_contributors_path(clone, write_measure):
    def run(*arguments, status=0):
        command = [sys.executable, "-m", "metafeatures", *map(str, arguments)]
        env = {**os.environ, "PYTHONPATH": str(clone.parent / "site")}
        done = subprocess.run(command, cwd=clone, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def refused(command, path, *options):
        report = json.loads(run(command, path, "--format", "json", *options, status=1))
        return report["verdict"], [c["name"] for c in report["checks"] if not c["passed"]]

    def wealth():
        return json.loads((clone / "validation/ledger.jsonl").read_text().splitlines()[-1])[
            "wealth"
        ]

    def default_outputs():
        line = run("extract", table, "--target", "y", "--format", "json")
        return set(json.loads(line)["values"])

    table = clone.parent / "table.csv"
    table.write_text("x,y\n0,a\n1,a\n2,b\n3,b\n")
    founding = {"nr_inst", "freq_class.mean", "freq_class.sd"}
    assert default_outputs() == founding

    git(clone, "switch", "--create", "zeros")
    path = clone / run("new", "share_of_zeros", "--group", "fresh").strip()
    assert write_measure("share_of_zeros", ZEROS, folder=path.parent) == path
    start = wealth()
    assert run("check", path).startswith("measure share_of_zeros: accepted")
    assert wealth() == start
    run("record", path, "--author", "Test")
    assert wealth() == pytest.approx(start + 0.05)
    git(clone, "add", ".")
    git(clone, "commit", "--message=Add the share of zeros")
    git(clone, "switch", "main")
    git(clone, "merge", "zeros")
    changed = git(clone, "diff", "--name-only", "origin/main", "--", "*.py", "*.toml")
    assert changed.split() == ["src/measures/fresh/share_of_zeros.py"]
    assert default_outputs() == founding | {"share_of_zeros"}

    # Nearly the number of rows, which is accepted already.
    useless = write_measure("useless", "return data.n_rows + 9 * np.sin(data.n_rows)")
    assert refused("record", useless) == ("rejected", ["added_value"])
    charged = wealth()
    assert charged < start + 0.05

    for name, body, check in [
        ("twin", ZEROS + " * -3", "not_a_copy"),
        ("unseeded", "return np.random.default_rng().random()", "deterministic"),
        ("meddler", "data.frame['new'] = 0\nreturn 1", "input_unchanged"),
    ]:
        assert refused("record", write_measure(name, body)) == ("invalid", [check])
    hanging = write_measure("hanging", "while True:\n    pass")
    assert refused("record", hanging, "--time-limit", 2) == ("invalid", ["time_budget"])
    assert wealth() == charged
    assert run("ledger", "--verify").startswith("Verified")
