import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import metafeatures as mf
from metafeatures import Dataset, measure
from metafeatures.batch import rows
from metafeatures.batch.sources import Source, list_sources
from metafeatures.extraction.plan import make_plan
from metafeatures.running import ResultStore

SLOW_RUN = """
import sys, time, metafeatures as mf

_, folder, store, log_path = sys.argv

@mf.measure
def slow(data: mf.Dataset) -> float:
    time.sleep(0.1)
    with open(log_path, "a") as log:
        print(data.n_rows, file=log)
    return data.numeric.sum()

table = mf.extract_many(folder, target="label", measures=slow, store=store, n_jobs=1)
print(table["slow"].tolist())
"""


def sums(folder):
    return [pd.read_csv(path)["x"].sum() for path in sorted(folder.iterdir())]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_each_kind_of_dataset_gives_what_extract_gives(folder):
    X, y = mf.load_example()
    datasets = {"pair": (X, y), "frame": X.assign(label=y), "ready": Dataset(X, y)}
    datasets |= {"file": folder / "00.csv", "last": (folder / "00.csv", -1)}
    table = mf.extract_many(datasets, target="label", measures="general,max", n_jobs=2)
    expected = mf.extract(X, y, measures="general,max")
    assert table.columns.tolist() == [*expected.index, "error"]
    for name in ("pair", "frame", "ready"):
        np.testing.assert_array_equal(table.loc[name, expected.index].astype(float), expected)
    assert table.loc[["file", "last"], "nr_class"].tolist() == [2, 2]
    assert table["error"].isna().all()
    assert table.attrs["datasets"]["last"]["table"]["target"] == "label"
    assert table.attrs["made_by"]["seed"] == 0


def test_whole_vectors_are_those_of_extract():
    X, y = mf.load_example()
    request = {"measures": "mean,cor,freq_class", "summaries": None}
    table = mf.extract_many([(X, y), X[:0]], n_jobs=1, **request)
    expected = mf.extract(X, y, **request)
    for name in ("mean", "cor"):
        assert table.loc[0, name].to_dict() == expected[name].to_dict()
    assert table.loc[0, "freq_class"].tolist() == expected["freq_class"].tolist()


def test_a_bad_hanging_or_crashing_dataset_costs_only_its_row(folder):
    @measure
    def fragile(data: Dataset) -> float:
        if data.n_rows == 12:
            time.sleep(600)
        if data.n_rows == 13:
            os.kill(os.getpid(), signal.SIGKILL)
        return 1 // (data.n_rows - 14) and 1

    (folder / "01.csv").write_text("x,other\n1,a\n")
    datasets = [folder, folder / "absent.csv"]
    table = mf.extract_many(datasets, target="label", measures=[fragile, "nr_inst"], time_limit=4)
    errors = table["error"].dropna().tolist()
    causes = ["Unknown target column 'label'", "within 4 s", "died", "ZeroDivision", "absent.csv"]
    assert [cause in error for cause, error in zip(causes, errors, strict=True)] == [True] * 5
    assert table["nr_inst"].dropna().tolist() == [10, *range(15, 22)]


def test_the_store_is_keyed_by_content_settings_and_version(folder, monkeypatch):
    computed = []
    run_plan = rows.run_plan
    monkeypatch.setattr(rows, "run_plan", lambda p, d: computed.extend(p.steps) or run_plan(p, d))
    path = folder / "00.csv"

    def newly_computed(measures, params=None, target="label", **settings):
        computed.clear()
        sources = list_sources(path, Source(None, None, target, settings))
        (row,) = rows.compute_rows(sources, make_plan(measures, params=params), store)
        fresh = mf.extract(pd.read_csv(path), target, measures=measures, params=params, **settings)
        pd.testing.assert_series_equal(row.values, fresh)
        assert row.values.attrs["reasons"] == fresh.attrs["reasons"]
        return computed

    with ResultStore() as store:
        assert newly_computed("sd") == ["sd"]
        assert newly_computed("sd") == []
        assert newly_computed("sd,nr_inst") == ["nr_inst"]
        assert newly_computed("sd,nr_inst", {"sd": {"ddof": 0}}) == ["sd"]
        assert newly_computed("sd", seed=1) == ["sd"]
        assert newly_computed("sd", target="x") == ["sd"]
        path = path.rename(folder / "renamed.csv")
        assert newly_computed("sd") == []
        monkeypatch.setattr(make_plan("sd").steps["sd"].measure, "version", 2)
        assert newly_computed("sd,nr_inst") == ["sd"]
        path.write_text(path.read_text() + "7.5,a\n")
        assert newly_computed("nr_inst") == ["nr_inst"]


def test_an_edited_function_of_ones_own_is_computed_again():
    def constant(value):
        @measure
        def own(data: Dataset) -> float:
            return value

        return make_plan(own)

    with ResultStore() as store:
        for value in (1, 2):
            (row,) = rows.compute_rows([Source("a", [[1]])], constant(value), store)
            assert row.values["own"] == value


def test_a_released_store_opens_whole_and_none_of_its_values_is_served(tmp_path, monkeypatch):
    """Version 0.1.0 wrote it, for `extract t.csv --target label --measures nr_inst,max`."""
    folder = shutil.copytree(Path(__file__).with_name("released"), tmp_path / "released")
    with closing(sqlite3.connect(folder / "store.sqlite")) as database:
        old = {key: json.loads(value) for key, value in database.execute("SELECT * FROM results")}
    computed, run_plan = [], rows.run_plan
    monkeypatch.setattr(rows, "run_plan", lambda p, d: computed.extend(p.steps) or run_plan(p, d))
    settings = {"task": None, "types": {}, "seed": 0, "max_rows": 10_000}
    sources = [Source("t", folder / "t.csv", "label", settings)]
    with ResultStore(folder / "store.sqlite") as store:
        for version in (rows.RULES_VERSION, rows.RULES_VERSION + 1):
            monkeypatch.setattr(rows, "RULES_VERSION", version)
            list(rows.compute_rows(sources, make_plan("nr_inst,max"), store))
        assert computed == ["nr_inst", "max"] * 2
        assert len(old) == 3
        assert json.dumps(store.get(old), sort_keys=True) == json.dumps(old, sort_keys=True)


def slow_run(folder, log):
    command = [sys.executable, "-c", SLOW_RUN, folder, folder.parent / "store.sqlite", log]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_a_killed_run_resumes_to_the_same_table(folder, tmp_path):
    log = tmp_path / "log"
    log.touch()
    with slow_run(folder, log) as run:
        wait_for(lambda: len(log.read_text().split()) >= 4)
        run.kill()
    log.write_text("")
    resumed = slow_run(folder, log).communicate()[0]
    assert json.loads(resumed) == pytest.approx(sums(folder))
    assert 0 < len(log.read_text().split()) <= 9


def test_two_runs_share_a_store(folder, tmp_path):
    runs = [slow_run(folder, tmp_path / "log") for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second
    assert json.loads(first) == pytest.approx(sums(folder))
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_dask_cluster_that_loses_a_worker_gives_the_serial_table(folder, tmp_path):
    distributed = pytest.importorskip("distributed")
    scheduler_file = tmp_path / "scheduler.json"

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        return subprocess.Popen([*command, "--scheduler-file", scheduler_file], cwd=tmp_path)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    victim = processes[1].pid

    @measure
    def total(data: Dataset) -> float:
        time.sleep(0.3)
        if os.getppid() == victim:
            os.kill(victim, signal.SIGKILL)
            time.sleep(600)
        return data.numeric.sum()

    request = {"target": "label", "measures": [total, "general"]}
    try:
        with distributed.Client(scheduler_file=scheduler_file, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            table = mf.extract_many(folder, client=client.scheduler.address, **request)
        assert processes[1].wait(10) == -signal.SIGKILL
    finally:
        for process in processes:
            process.kill()
            process.wait()
    pd.testing.assert_frame_equal(table, mf.extract_many(folder, n_jobs=1, **request))
    assert table["total"].tolist() == pytest.approx(sums(folder))


def test_results_that_wait_for_a_commit_are_stored_when_a_run_stops(folder, monkeypatch):
    monkeypatch.setattr(rows, "COMMIT_SECONDS", 600)
    sources, plan = list(list_sources(folder, Source(None, None, "label"))), make_plan("nr_inst")
    with ResultStore() as store:
        with closing(rows.compute_rows(sources, plan, store)) as run:
            first = [next(run).values.item() for _ in range(3)]
        monkeypatch.setattr(rows, "run_plan", None)
        again = rows.compute_rows(sources[:3], plan, store)
        assert [row.values.item() for row in again] == first == [10, 11, 12]


def test_a_measure_that_cannot_reach_the_workers_is_one_clear_error():
    lock = threading.Lock()

    @mf.measure
    def locked(data: mf.Dataset) -> float:
        return float(lock.locked())

    with pytest.raises(mf.InputError, match="Cannot send the measures to a worker"):
        mf.extract_many([[[1], [2]]], measures=locked)
