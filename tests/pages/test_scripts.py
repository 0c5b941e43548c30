"""The code that the site shows runs when it is pasted."""

import doctest
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from metafeatures import Dataset, measure
from metafeatures.validation.pages.modules import catalogue_modules
from metafeatures.validation.pages.scripts import example_script
from metafeatures.validation.trials.ledger import Ledger

# Each script starts with no names, in an interpreter to which no test has done anything.
RUN_EACH = """
import contextlib, io, json, sys
printed = []
for script in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(script, {"__name__": "__main__"})
    printed.append(output.getvalue())
print(json.dumps(printed))
"""


@pytest.fixture(scope="module")
def modules():
    return catalogue_modules(Ledger(), {}, {})


def test_the_code_on_every_modules_page_prints_what_the_page_says(modules):
    scripts = [script for m in modules for script in (m.usage, m.example, m.source)]
    command = [sys.executable, "-c", RUN_EACH]
    result = subprocess.run(command, input=json.dumps(scripts), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    printed = json.loads(result.stdout)
    for module, used, example in zip(modules, printed[::3], printed[1::3], strict=True):
        assert module.entry.name in used
        shown = " ".join(re.findall(r"^# (.*)", module.example, re.M))
        assert example.split() == shown.split() != [], module.key


@measure
def third(data: Dataset) -> float:
    """A third of the rows.

    >>> rows = np.ones((1, 2))
    >>> len(rows) / 3, "rows"  # A remark.
    (0..., 'rows')
    """
    return data.n_rows / 3


def test_an_elided_result_is_shown_whole():
    assert example_script(third).splitlines() == [
        "import numpy as np",
        "",
        "rows = np.ones((1, 2))",
        'print((len(rows) / 3, "rows"))  # A remark.',
        "# (0.3333333333333333, 'rows')",
    ]


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("missing values", {"missing_cell_share", "incomplete_rows"}),
        ("pca", {"t4", "eigenvalues"}),
        ("neighbor", {"n3", "one_nn"}),
        ("neighbour", {"n3", "one_nn"}),
        ("separability", {"l2", "n1"}),
        ("overlap", {"f1", "f4", "n1"}),
    ],
)
def test_everyday_words_are_in_the_text_that_is_searched(words, names, modules):
    texts = {m.entry.name: " ".join([m.contribution.definition, *m.keywords]) for m in modules}
    for name in names:
        assert all(word in texts[name].lower() for word in words.split()), name


def test_the_tutorials_file_passes_its_own_example():
    page = (Path(__file__).parents[2] / "docs/first-measure.md").read_text("utf-8")
    Path("coarsening_loss.py").write_text(page.split("```python\n")[1].split("```")[0])
    names = runpy.run_path("coarsening_loss.py")
    test = doctest.DocTestParser().get_doctest(names["coarsening_loss"].__doc__, names, "", "", 0)
    results = doctest.DocTestRunner().run(test)
    assert results.attempted > results.failed == 0
