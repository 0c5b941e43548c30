"""The import contracts of pyproject.toml hold on the whole package, and can fail."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("importlinter")

ROOT = Path(__file__).parents[1]
LINT = "from importlinter.cli import lint_imports_command as lint; lint()"


@pytest.fixture
def lint(tmp_path):
    """Lay the package out as a wheel does, add a line to some of its files, and lint it."""

    def run(added_lines, parts=("src/measures", "src/summaries", "validation")):
        package, ignore = tmp_path / "metafeatures", shutil.ignore_patterns("__pycache__", "*.csv*")
        shutil.copytree(ROOT / "src/metafeatures", package, ignore=ignore)
        for part in parts:
            shutil.copytree(ROOT / part, package / Path(part).name, ignore=ignore)
        for group in package.glob("measures/*/"):  # The linter passes over folders without one.
            (group / "__init__.py").touch()
        for file, line in added_lines.items():
            with (package / file).open("a") as source:
                print(line, file=source)
        command = [sys.executable, "-c", LINT, "--no-cache", ROOT / "pyproject.toml"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return result.returncode, " ".join((result.stdout + result.stderr).split())

    return run


def test_the_contracts_hold(lint):
    status, report = lint({})
    assert status == 0, report


def test_each_kind_of_wrong_import_is_reported(lint):
    status, report = lint(
        {
            "dataset/rows.py": "from metafeatures import validation",
            "cli/options.py": "from metafeatures.validation.commands import check",
            "files/read.py": "from metafeatures import extract",
            "measures/general/nr_inst.py": "from .nr_attr import nr_attr",
        }
    )
    assert status == 1
    for wrong in (
        "dataset.rows -> metafeatures.validation",
        "cli.options -> metafeatures.validation.commands.check",
        "files.read -> metafeatures ",
        "nr_inst -> metafeatures.measures.general.nr_attr",
    ):
        assert wrong in report


def test_a_clone_is_enough_to_catch_an_import_of_the_gate(lint):
    status, report = lint({"dataset/rows.py": "from metafeatures import validation"}, parts=())
    assert status == 1
    assert "dataset.rows -> metafeatures " in report
