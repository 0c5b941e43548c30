"""What users get from a wheel and from the README's editable install."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

import metafeatures as mf

pytest.importorskip("setuptools", "77", reason="The wheel is built without a package index")

ROOT = Path(__file__).parents[1]
PLACES = {
    "src/metafeatures/": "metafeatures/",
    "src/": "metafeatures/",
    "validation/": "metafeatures/validation/",
}
NEW_GROUP = "src/measures/fresh/newcomer.py"
STRAYS = (
    "src/metafeatures/data/reference/results.sqlite",
    "src/measures/general/table.csv",
    "src/measures/general/nr_inst.py.orig",
    "src/summaries/.ipynb_checkpoints/mean-checkpoint.py",
    "validation/examination.json",
    "build/lib/metafeatures/measures/general/deleted_since.py",
)
SCRIPT = """
import metafeatures as mf
from metafeatures.shared import class_counts
from metafeatures.validation import added_value

reveal_type(mf.output_names())
reveal_type(class_counts)
reveal_type(added_value)
mf.output_names(max_cost="misspelt")
"""


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build(hook, clone):
    run(sys.executable, "-c", f"import build_backend; build_backend.{hook}('{hook}')", cwd=clone)
    (wheel,) = (clone / hook).glob("*.whl")
    return wheel


def install(wheel, folder):
    """A new environment that holds the wheel alone: its interpreter and its site-packages."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    shutil.unpack_archive(wheel, paths["purelib"], "zip")
    return Path(paths["scripts"], "python"), Path(paths["purelib"])


@pytest.fixture(scope="module")
def tracked():
    if not (ROOT / ".git").exists():
        pytest.skip("This is not a clone.")
    return [
        name for name in run("git", "ls-files", cwd=ROOT).split("\n") if (ROOT / name).is_file()
    ]


@pytest.fixture(scope="module")
def clone(tracked, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for name in tracked:
        if name.startswith(tuple(PLACES)) or "/" not in name:
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    for name in (*STRAYS, NEW_GROUP):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).touch()
    return clone


@pytest.fixture(scope="module")
def wheel(clone):
    return build("build_wheel", clone)


def test_the_wheel_holds_the_tracked_files_and_a_new_group_but_no_stray(wheel, tracked):
    expected = set()
    for name in (*tracked, NEW_GROUP):
        if folder := next(filter(name.startswith, PLACES), None):
            expected.add(PLACES[folder] + name.removeprefix(folder))
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("editable", [False, True])
def test_mypy_resolves_the_public_names_in_a_users_script(editable, clone, wheel, tmp_path):
    pytest.importorskip("mypy")
    python, _ = install(build("build_editable", clone) if editable else wheel, tmp_path / "env")
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "mypy", "--python-executable", python, "script.py"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    names, counts, test, misspelt, _ = lines.replace("builtins.", "").splitlines()
    assert '"list[str]"' in names
    assert "Dataset" in counts
    assert "AddedValue" in test
    assert 'Argument "max_cost"' in misspelt


def test_the_library_runs_without_the_gate(wheel, tmp_path):
    python, packages = install(wheel, tmp_path / "env")
    shutil.rmtree(packages / "metafeatures/validation")
    shutil.rmtree(packages / "metafeatures/measures/fresh")
    for folder in ("metafeatures/shared", "measures"):  # With their kernels, if compiled already.
        installed = packages / "metafeatures" / Path(folder).name
        shutil.copytree(ROOT / "src" / folder, installed, dirs_exist_ok=True)
    # The libraries, without their .pth files, one of which may lead back to this clone.
    libraries = [place for place in sys.path if place.endswith("-packages")]
    (packages / "libraries.pth").write_text("\n".join(libraries))
    X, y = mf.load_example()
    X.join(y).to_csv(tmp_path / "t.csv", index=False)
    table = ["t.csv", "--target", y.name]
    commands = [
        ["extract", *table],
        ["recommend", *table],
        ["encoders", *table],
        ["report", *table],
        ["automl", *table, "--max-trials", "1", "--jobs", "1"],
        ["check", "t.py"],
    ]
    program = f"from metafeatures.cli import main; print(list(map(main, {commands})))"
    result = subprocess.run([python, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == [0, 0, 0, 0, 0, 2], result.stderr
    assert "'check' needs metafeatures.validation" in result.stderr.splitlines()[-1]
