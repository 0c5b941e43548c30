import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import metafeatures as mf
from metafeatures.errors import InputError, MeasureError
from metafeatures.learners import cross_validated_scores
from metafeatures.metadataset import BuildOptions, MetaDataset, TaskTable, add_values, score_tasks
from metafeatures.metadataset.costs import MeteredMemo
from metafeatures.metadataset.tasks import compute_parts
from metafeatures.shared import shared


@pytest.fixture
def tables():
    rng = np.random.default_rng(0)
    matrices = {"b": rng.normal(size=(30, 2)), "a": rng.normal(size=(40, 3))}
    return [TaskTable(name, X, X.sum(axis=1), "one", name == "a") for name, X in matrices.items()]


@pytest.fixture
def meta():
    return MetaDataset.from_scores("regression", pd.DataFrame({"ridge": [1, 1]}, ["b", "a"]))


@pytest.fixture
def options(tmp_path):
    return BuildOptions(store=tmp_path / "store", progress=False)


@pytest.fixture
def calls(tmp_path):
    """A file to which code in the workers adds a word for each call."""
    path = tmp_path / "calls"
    path.touch()
    return path


def test_scores_of_ones_own_learners_and_metric(tables, options):
    learners = {"weak": Ridge(alpha=100), "strong": Ridge()}
    request = {"scoring": "r2", "n_repeats": 2}
    broken = TaskTable("broken", [[1]], [1.5])
    with pytest.warns(UserWarning, match="Left out broken: InputError: 4 folds"):
        meta = score_tasks(
            [broken, *tables], "regression", learners=learners, options=options, **request
        )
    assert (meta.metric, meta.audit.to_dict()) == ("r2", {"b": False, "a": True})
    for table in tables:
        expected = cross_validated_scores(table.X, table.y, learners, task="regression", **request)
        pd.testing.assert_frame_equal(meta.repeat_scores.loc[table.name], expected)

    # No table can be scored in no time, so whatever comes back was stored.
    stored_only = replace(options, time_limit=0)
    again = score_tasks(tables, "regression", learners=learners, options=stored_only, **request)
    pd.testing.assert_frame_equal(again.scores, meta.scores)
    learners["weak"].alpha = 50
    with pytest.raises(InputError, match=r"No table could be scored\. b: did not finish"):
        score_tasks(tables[:1], "regression", learners=learners, options=stored_only, **request)


def test_only_new_or_changed_parts_and_tables_are_computed(tables, options):
    def computed(tables, versions, options):
        stamp = time.time_ns()
        results, _ = compute_parts(
            lambda request: dict.fromkeys(request.parts, stamp), tables, versions, options, "test"
        )
        return {
            name + part for name in results for part in versions if results[name][part] == stamp
        }

    assert computed(tables, {"x": 1, "y": 1}, options) == {"ax", "ay", "bx", "by"}
    changed = [replace(tables[0], name="renamed"), replace(tables[1], y=tables[1].y + 1)]
    assert computed(changed, {"x": 1, "y": 2}, options) == {"ax", "ay", "renamedy"}
    assert computed(tables, {"x": 1}, replace(options, force=True)) == {"ax", "bx"}


def test_values_are_those_of_extract_for_the_measures_that_apply(meta, tables):
    built = add_values(meta, tables, measures=["nr_inst", "nr_class", "mean"])
    assert built.values.columns.tolist() == ["mean.mean", "mean.sd", "nr_inst"]
    assert built.measures["mean"].outputs == ["mean.mean", "mean.sd"]
    assert (built.seconds > 0).all()
    for table in tables:
        expected = mf.extract(
            table.X, table.y, measures=["mean", "nr_inst"], summaries=["mean", "sd"]
        )
        assert built.values.loc[table.name].to_dict() == expected.to_dict()


def test_a_crash_is_an_error_and_costs_no_other_measure(meta, tables, options, calls):
    @mf.measure
    def rows(data) -> float:
        calls.write_text(calls.read_text() + "rows ")
        return data.n_rows

    @mf.measure
    def buggy(data) -> float:
        return 1 / (data.n_rows - 40)

    with pytest.raises(MeasureError, match=r"a: .*buggy failed with ZeroDivisionError"):
        add_values(meta, tables, measures=[buggy, rows], options=options)
    built = add_values(meta, tables, measures=rows, options=options)
    # Without a store, the columns that are already there are enough.
    built = add_values(built, tables, measures=[rows, "nr_attr"])
    assert built.values.to_dict("list") == {"nr_attr": [2, 3], "rows": [30, 40]}
    assert calls.read_text().split() == ["rows"] * 2


def test_each_measure_is_charged_once_for_the_shared_work_that_it_needs(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "process_time", lambda: clock[0])

    def spend(seconds):
        clock[0] += seconds

    @shared
    def distances(data):
        spend(100)

    @shared
    def graph(data):
        distances(data)
        spend(10)

    data = mf.Dataset([[1]])
    data.memo = memo = MeteredMemo()
    costs = []
    for needs in ([distances], [graph], [graph], [graph, distances, graph], []):
        memo.restart()
        spend(1)
        for need in needs:
            need(data)
        costs.append(memo.seconds())
    assert costs == [101, 111, 111, 111, 1]


def test_bad_requests_are_named(meta, tables):
    with pytest.raises(InputError, match="Several tables are named 'b'"):
        score_tasks(tables * 2, "regression")
    with pytest.raises(InputError, match="at least one table"):
        score_tasks([], "regression")
    with pytest.raises(InputError, match="task 'a' is not among"):
        add_values(meta, tables[:1], measures="nr_inst")
    with pytest.raises(InputError, match="at least one summary"):
        add_values(meta, tables, measures="mean", summaries=None)
