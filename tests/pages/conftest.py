from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from metafeatures.metadataset import MeasureColumns, MetaDataset, TaskTable
from metafeatures.validation.reference import write_reference

N_TASKS = 100


class Page(HTMLParser):
    """A page's tags with their attributes, and its visible words, and its blocks of code."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.code, self._words, self._in_code = [], [], [], False
        self.feed(path.read_text("utf-8"))
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._words.append(" " if tag in ("td", "dd", "dt") else "")
        if tag == "pre":
            self._in_code = True
            self.code.append("")

    def handle_endtag(self, tag):
        self._in_code &= tag != "pre"

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self._words.append(data)
        if self._in_code:
            self.code[-1] += data

    def all(self, attribute):
        return [attrs[attribute] for _, attrs in self.tags if attribute in attrs]


@pytest.fixture(scope="session")
def read_page():
    return Page


def _track(task, rng):
    """Task i has 10 + 10 i rows. Pairs of tasks are families, and the last ten are for audit."""
    index = np.arange(N_TASKS)
    names = [f"{task[0]}{i}" for i in index]
    values = {
        "nr_inst": 10.0 + 10 * index,
        "nr_attr": rng.integers(2, 9, N_TASKS),
        "cor.mean": rng.uniform(0, 0.5, N_TASKS),
        "cardinality.mean": np.where(index % 2, np.nan, 2 + index % 5),
        "c1" if task == "classification" else "target_skewness": rng.uniform(0.5, 1, N_TASKS),
    }
    scores = {"few": 1 - index / N_TASKS, "many": index / N_TASKS, "noisy": rng.random(N_TASKS)}
    meta = MetaDataset.from_scores(
        task,
        pd.DataFrame(scores, names),
        families={name: f"{task}{i // 2}" for i, name in enumerate(names)},
        audit=dict.fromkeys(names[-10:], True),
    )
    measures = {name.partition(".")[0]: MeasureColumns([name], seconds=0.0025) for name in values}
    return replace(meta, values=pd.DataFrame(values, meta.tasks.index), measures=measures)


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    rng = np.random.default_rng(0)
    tracks = {task: _track(task, rng) for task in ("classification", "regression")}
    X, y = pd.DataFrame({"x": np.zeros(1000)}), pd.Series(np.zeros(1000), name="outcome")
    tables = {
        task: [TaskTable(name, X, y) for name in meta.tasks.index] for task, meta in tracks.items()
    }
    return write_reference(tmp_path_factory.mktemp("reference"), tracks, tables)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(reference, tmp_path, monkeypatch):
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(reference.folder))
    monkeypatch.chdir(tmp_path)
