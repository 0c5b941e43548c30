import shutil
from pathlib import Path

import pytest

from metafeatures.errors import InputError
from metafeatures.validation.checks.candidate import Candidate
from metafeatures.validation.checks.examine import check_contract
from metafeatures.validation.checks.fairness import INVARIANCE
from metafeatures.validation.checks.lint import LINT
from metafeatures.validation.checks.runner import child_pair, run_checks

GOOD = '''
from metafeatures import Dataset, measure
from metafeatures.shared import class_counts


@measure(tasks=("classification",))
def majority_share(data: Dataset) -> float:
    """Fraction of rows in the commonest class: the accuracy of always guessing it.

    >>> majority_share(Dataset([[1], [2], [3], [4]], ["a", "a", "a", "b"]))
    0.75
    """
    return float(class_counts(data).max() / data.n_rows)
'''
ONE_TASK = "tasks='regression'"


def failures(path, children):
    checks = check_contract(Candidate(path, *children))
    return {check.name: check for check in checks if not check.passed}


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("", "", []),
        ("\n", "\r\n", []),
        (
            "from metafeatures import",
            "from __future__ import annotations\nfrom metafeatures import",
            [],
        ),
        ("data: Dataset)", "data: Dataset, *, k: int = 1)", []),
        ("-> float:", "-> float", ["syntax"]),
        ("import class_counts", "import no_such_thing", ["importable"]),
        ("@measure(", "import os\n@measure(", ["imports"]),
        ("@measure(", "from metafeatures import extract\n@measure(", ["imports"]),
        ("@measure(", "eval('1')\n@measure(", ["imports"]),
        ("@measure(", "from metafeatures.summaries.sd import sd\n@measure(", ["imports"]),
        ("@measure(", f"TABLE = {list(range(100))}\n@measure(", ["no_fitted_numbers"]),
        ("@measure(", f"TABLE = {7**150}\n@measure(", ["no_fitted_numbers"]),
        ("@measure(", f"TABLE = {'ab' * 200!r}\n@measure(", ["no_fitted_numbers"]),
        ("@measure(", "TABLE = __doc__\n@measure(", ["no_fitted_numbers"]),
        ("@measure(", "from pandas import read_csv\n@measure(", ["no_fitted_numbers"]),
        ("@measure(", f"@measure(reference={'A long citation. ' * 30!r}, ", []),
        ("@measure(", "# (", ["one_definition"]),
        ("@measure(", "@measure\ndef two(data): ...\n@measure(", ["one_definition"]),
        ("majority_share", "other", ["name"]),
        (" -> float", "", ["signature"]),
        ("data: Dataset", "data", ["signature"]),
        ("data: Dataset", "", ["signature"]),
        ("data: Dataset", "data: Dataset, k: int = 1", ["signature"]),
        ("data: Dataset", "data: Dataset, *, k: int", ["signature"]),
        (
            "Fraction of rows in the commonest class: the accuracy of always guessing it.",
            "",
            ["docstring"],
        ),
        (">>>", "", ["docstring", "example"]),
        (">>> ", ">>>", ["docstring", "example"]),
        ("0.75", "0.5", ["example"]),
        ('"b"]))', '"b"]))  # doctest: +SKIP', ["example"]),
        ('"b"]))', '"b"]), 1)', ["example"]),
        ("-> float", "-> 'np.ndarray'", ["output"]),
        (",))", ",), range=(0, 0.8))", ["output"]),
        ("@measure(", "print('hello')\n@measure(", ["silent"]),
        ("@measure(", "import random\nrandom.seed(0)\n@measure(", ["global_generators"]),
    ],
)
def test_each_edit_of_a_good_measure_fails_its_own_check(old, new, failing, tmp_path, children):
    path = tmp_path / "majority_share.py"
    path.write_bytes(GOOD.replace(old, new).encode())
    assert list(failures(path, children)) == failing


@pytest.mark.parametrize(
    ("top", "body", "failing"),
    [
        ("", "return data.rng().normal()", []),
        ("", "return np.log(np.float32(data.numeric.var()))", []),
        ("", "return data.numeric[0, 1] if data.n_rows > 2 else 0", ["no_crash"]),
        ("", "return 'high'", ["output"]),
        ("", "return None", ["output"]),
        ("", "return np.nan", ["output"]),
        ("", "return data.numeric[0]", ["output"]),
        ("", "data.numeric[0] = 0", ["input_unchanged", "example"]),
        ("", "data.frame['new'] = 0\nreturn 1", ["input_unchanged"]),
        ("", "return data.sample_of(30, 2).numeric.size + data.distinct.n_rows", []),
        ("", "data.sample_of(30).frame['new'] = 0\nreturn 1", ["input_unchanged"]),
        ("", "data.n_rows += 1\nreturn 1", ["input_unchanged"]),
        ("", "y = data.target\ny.setflags(write=True)\ny += 1\nreturn 1", ["input_unchanged"]),
        ("", "return np.random.default_rng().random()", ["deterministic"]),
        ("", "return np.random.rand()", ["global_generators", "deterministic"]),
        ("", "np.random.seed(0)\nreturn np.random.rand()", ["global_generators"]),
        ("rng = np.random.default_rng(0)", "return rng.random()", ["deterministic"]),
        (
            "seen = {}",
            "return seen.setdefault(data.n_rows, data.numeric.sum())",
            ["deterministic_in_any_order"],
        ),
        ("", "return hash('text') % 1000", ["deterministic_across_processes"]),
        (
            "import numba",
            "return numba.config.NUMBA_NUM_THREADS",
            ["deterministic_across_processes"],
        ),
        ("", "raise SystemExit(0)", ["no_crash"]),
        ("raise SystemExit(0)", "return 1", ["no_crash"]),
    ],
)
def test_each_behaviour_fails_its_own_check(top, body, failing, write_measure, children):
    path = write_measure("candidate", body, top=top, declare=ONE_TASK)
    path.write_text(path.read_text().replace('["a", "b"]', "[0.5, 1.5], task='regression'"))
    assert list(failures(path, children)) == failing


@pytest.mark.parametrize(
    ("body", "aspects"),
    [
        ("return kurtosis(data.numeric[:, -1])", ["order"]),
        ("return kurtosis(data.numeric[:, data.rng().integers(data.n_columns)])", []),
        ("return np.nanmax(kurtosis(data.numeric))", []),
        ("return sum('id' in str(name) for name in data.frame)", ["names"]),
        ("return data.target.std()", ["units"]),
        ("return 1e-12 * data.numeric.std(axis=0).max()", ["units"]),
        ("return (data.numeric == 0).mean()", ["origins"]),
    ],
)
def test_invariance_finds_what_a_value_moves_with(body, aspects, write_measure, children):
    top = "from scipy.stats import kurtosis"
    candidate = Candidate(write_measure("candidate", body, top=top, declare=ONE_TASK), *children)
    assert candidate.loading.value
    failed = [check.name for check in run_checks(INVARIANCE, candidate) if not check.passed]
    assert failed == [f"invariant_to_{aspect}" for aspect in aspects]


def test_in_a_checkout_a_file_is_held_to_the_workflows_lint_and_types(tmp_path, children):
    def failed(text, folder):
        path = folder / "majority_share.py"
        path.write_text(text.lstrip())
        return [c.name for c in run_checks(LINT, Candidate(path, *children)) if not c.passed]

    inside = tmp_path / "src/measures/general"
    inside.mkdir(parents=True)
    root = Path(__file__).parents[2]
    shutil.copy(root / "pyproject.toml", tmp_path)
    (tmp_path / "src/metafeatures").symlink_to(root / "src/metafeatures")
    for folder in inside, inside.parent:
        (folder / "__init__.py").touch()
    # The texts differ in length, as mypy knows a file by its size and the second it was written.
    untidy, mistyped = GOOD.replace("() / data", "()/data"), GOOD.replace("float(", "repr(")
    assert failed(GOOD, inside) == failed(untidy, tmp_path) == []
    assert failed(untidy, inside) == failed(f"import math\n{GOOD}", tmp_path) == ["lint"]
    assert failed(mistyped, inside) == ["types"]


def test_a_crash_names_the_table_the_error_and_the_line(write_measure, children):
    path = write_measure("candidate", "return 1 / (len(data.classes) - 1)")
    failed = failures(path, children)["no_crash"]
    assert failed.message.startswith('On "one class" it raised ZeroDivisionError')
    assert "len(data.classes)" in path.read_text().splitlines()[failed.line - 1]


def test_a_per_row_measure_gives_an_element_a_row(write_measure, children):
    declared = {"declare": "per_row=True", "returns": "np.ndarray"}
    assert not failures(write_measure("right", "return data.numeric[:, 0]", **declared), children)
    wrong = write_measure("wrong", "return np.zeros(data.n_rows + 1)", **declared)
    assert list(failures(wrong, children)) == ["output"]


@pytest.mark.parametrize(
    ("top", "body", "check", "words"),
    [
        ("import os", "os._exit(3)", "no_crash", "exit code 3"),
        (
            "",
            "hoard = []\nwhile True:\n    hoard.append(np.ones(10**6))",
            "memory_budget",
            "500 MB",
        ),
    ],
)
def test_a_dying_process_is_a_failed_check(top, body, check, words, write_measure):
    child, other = child_pair(memory_limit=500_000_000)
    with child, other:
        failed = failures(write_measure("candidate", body, top=top), (child, other))
    assert words in failed[check].message


@pytest.mark.parametrize("name", ["missing.py", "notes.txt", "huge.py"])
def test_what_is_no_module_is_bad_input(name, tmp_path, children):
    (tmp_path / "notes.txt").write_text("")
    (tmp_path / "huge.py").write_text("#" * 200_000)
    with pytest.raises(InputError, match=name):
        Candidate(tmp_path / name, *children)
