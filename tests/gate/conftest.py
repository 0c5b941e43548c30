import shutil
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest

from metafeatures.catalogue import measure_entries
from metafeatures.metadataset import MeasureColumns, MetaDataset, TaskTable
from metafeatures.validation.checks.runner import child_pair
from metafeatures.validation.reference import write_reference
from metafeatures.validation.trials.founding import found_ledger

N_TASKS = 150


@pytest.fixture(scope="module", autouse=True)
def _cached_bytecode(tmp_path_factory):
    """These tests start many processes, which would each compile pandas if caching is off."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
        yield


def _table(rng, index):
    n_rows, zeros = rng.integers(30, 200), rng.uniform(0.1, 0.7)
    X = pd.DataFrame(rng.integers(1, 50, size=(n_rows, 3)) * (rng.random((n_rows, 3)) > zeros))
    y = np.where(np.arange(n_rows) < n_rows * rng.uniform(0.2, 0.5), "a", "b")
    return TaskTable(f"task{index}", X.add_prefix("x"), y)


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """One learner gains from rows, one from zeros, and one from unequal classes."""
    rng = np.random.default_rng(0)
    tables = [_table(rng, index) for index in range(N_TASKS)]
    names = [table.name for table in tables]
    rows = np.array([len(table.X) for table in tables], dtype=float)
    zeros = np.array([(table.X == 0).to_numpy().mean() for table in tables])
    minority = np.array([(table.y == "a").mean() for table in tables])
    effects = np.column_stack([rows / 170, zeros / 0.6, minority / 0.3, 0 * rows])
    scores = pd.DataFrame(effects + rng.normal(0, 0.15, effects.shape), names, list("abcd"))
    meta = MetaDataset.from_scores(
        "classification",
        scores,
        families={name: f"family{index // 2}" for index, name in enumerate(names)},
        audit={name: index >= 130 for index, name in enumerate(names)},
    )
    # Two measures have their true values; the rest of the catalogue is undefined here.
    values = {name: np.full(N_TASKS, np.nan) for name in measure_entries()}
    columns = {name: MeasureColumns([name], seconds=1e-4) for name in values}
    values |= {"nr_inst": rows, "freq_class.mean": 0.5 + 0 * rows}
    values["freq_class.sd"] = np.abs(0.5 - minority) * np.sqrt(2)
    columns["freq_class"] = MeasureColumns(["freq_class.mean", "freq_class.sd"], seconds=2e-4)
    meta = MetaDataset(
        meta.task,
        meta.metric,
        meta.tasks,
        meta.repeat_scores,
        pd.DataFrame(values, meta.tasks.index),
        columns,
    )
    folder = tmp_path_factory.mktemp("reference")
    return write_reference(folder, {"classification": meta}, {"classification": tables})


@pytest.fixture(scope="session")
def founded(reference, tmp_path_factory):
    return found_ledger(tmp_path_factory.mktemp("founded") / "ledger.jsonl", reference).path


@pytest.fixture
def ledger_path(founded, reference, tmp_path, monkeypatch):
    """A founded ledger of the test's own, with its reference as the one in use."""
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(reference.folder))
    return shutil.copytree(founded.parent, tmp_path / "ledger") / founded.name


@pytest.fixture(scope="session")
def children():
    child, other_child = child_pair(time_limit=300)
    with child, other_child:
        yield child, other_child


@pytest.fixture
def write_measure(tmp_path):
    """Write a measure from its body. Its example passes whatever it returns."""

    def write(name, body, *, top="", declare="", returns="float", folder=tmp_path):
        path = folder / f"{name}.py"
        used = f"{top}{body}{returns}"
        head = (
            "import numpy as np\n\n" * ("np." in used)
            + f"from metafeatures import Dataset, {'Undefined, ' * ('Undefined' in used)}measure\n"
            + top
        )
        path.write_text(
            f"{head.rstrip()}\n\n\n@measure({declare})\ndef {name}(data: Dataset) -> {returns}:\n"
            f'    """Defined.\n\n    >>> _ = {name}(Dataset([[0], [1]], ["a", "b"]))\n    """\n'
            f"{textwrap.indent(body, '    ')}\n"
        )
        return path

    return write
