import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import metafeatures as mf
from metafeatures import Dataset, InputError, MeasureError, Undefined, Vector, measure, summary
from metafeatures.catalogue import load_measure

X, Y = [[1, 10], [2, 30], [3, 20], [10, 40]], ["a", "a", "a", "b"]


@measure(per_row=True)
def first_column(data: Dataset, *, times: float = 1) -> Vector:
    return data.numeric[:, 0] * times


@summary
def last(values: Vector) -> float:
    return values[-1]


def test_values_and_names_follow_the_request():
    found = mf.extract(X, Y, measures=["nr_inst", "max", "freq_class.min"], summaries="sum")
    assert found.to_dict() == {"nr_inst": 4, "max.sum": 50, "freq_class.min": 0.25}
    assert found.dtype == np.float64


def test_the_target_may_name_a_column():
    frame = pd.DataFrame(X, columns=["p", "q"]).assign(label=Y)
    assert mf.extract(frame, "label", measures="nr_attr,nr_class").tolist() == [2, 2]


def test_the_sets_have_pymfes_sizes():
    assert len(mf.output_names("standard")) == 111
    assert len(mf.output_names("info_theory")) == len(mf.output_names("info-theory"))
    assert set(mf.output_names()) < set(mf.output_names("all"))


def test_hyperparameters_reach_measures_groups_and_summaries():
    found = mf.extract(
        X,
        measures=["sd", "var"],
        summaries=["min", "powersum"],
        params={"sd": {"ddof": 1}, "statistical": {"ddof": 0}},
        summary_params={"powersum": {"p": [0, 1]}},
    )
    assert found["sd.min"] == pytest.approx(np.std([1, 2, 3, 10], ddof=1))
    assert found["var.min"] == pytest.approx(12.5)
    assert found[["var.powersum.0", "var.powersum.1"]].tolist() == pytest.approx([2, 137.5])


def test_one_slot_of_a_vector_summary_can_be_asked_for():
    assert mf.extract(X, measures="max.quantiles.2").to_dict() == {"max.quantiles.2": 25}


def test_without_summaries_rows_come_back_in_the_callers_order():
    column = np.random.default_rng(0).normal(size=50)
    found = mf.extract(column, measures=[first_column, "nr_inst"], summaries=None)
    np.testing.assert_array_equal(found["first_column"], column)
    assert found["nr_inst"] == 50


def test_a_users_own_measure_and_summary_are_used_as_they_are():
    data = Dataset(X, keep_order=True)
    settings = {"first_column": {"times": 2}}
    found = mf.extract(data, measures=first_column, summaries=last, params=settings)
    assert found.to_dict() == {"first_column.last": 20}


def test_measures_pickle():

    assert pickle.loads(pickle.dumps(load_measure("nr_inst")))(Dataset(X)) == 4


def test_summaries_skip_undefined_elements():
    table = np.column_stack([[1, 2, 3], [2, 4, 6], [5, 5, 5]])
    assert mf.extract(table, measures="cor.mean")["cor.mean"] == pytest.approx(1)


def test_each_nan_has_a_reason():
    @measure
    def shy(data: Dataset) -> Vector:
        raise Undefined("not today")

    @measure
    def careless(data: Dataset) -> float:
        return np.float64(1) / 0

    found = mf.extract([1, 2], measures=[shy, careless, "nr_class", "max.sd"], summaries="mean")
    assert found.isna().all()
    assert found.attrs["reasons"] == {
        "shy.mean": "not today",
        "careless": "the definition gives infinity here",
        "nr_class": "defined for classification, and the task is unsupervised",
        "max.sd": "a spread needs at least 2 values",
    }


@pytest.mark.parametrize(
    ("body", "message"),
    [(lambda: {}["k"], "KeyError"), (lambda: [1, 2], r"shape \(2,\)"), (lambda: None, "None")],
)
def test_a_bug_is_never_an_ordinary_nan(body, message):
    @measure
    def broken(data: Dataset) -> float:
        return body()

    with pytest.raises(MeasureError, match=f"broken .*{message}"):
        mf.extract(X, measures=broken)


def test_quadratic_measures_see_a_sample_and_the_notes_say_so():
    @measure(cost="quadratic")
    def seen(data: Dataset) -> float:
        return data.n_rows

    sampled = mf.extract(np.arange(50), measures=[seen, "nr_inst"], max_rows=20)
    assert sampled.tolist() == [20, 50]
    assert sampled.attrs["notes"] == ["Used a stratified sample of 20 of the 50 rows for: seen."]
    exact = mf.extract(np.arange(50), measures=seen, max_rows=None)
    assert (exact.tolist(), exact.attrs["notes"]) == ([50], [])


def test_choice_by_declared_cost():
    request = ["nr_inst", "leaves", "one_nn.mean"]
    assert mf.output_names(request, max_cost="linear") == ["nr_inst"]
    assert mf.output_names(request, max_cost="model") == ["nr_inst", "leaves"]


def test_time_is_reported_for_each_measure():
    seconds = mf.extract(X, measures=["nr_inst", "cor"], timed=True).attrs["seconds"]
    assert list(seconds) == ["nr_inst", "cor"]
    assert min(seconds.values()) > 0


def test_relative_landmarks_rank_the_seven():
    ranks = mf.extract(*mf.load_example(), measures="relative", summaries="mean")
    scores = mf.extract(*mf.load_example(), measures=[name[:-9] for name in ranks.index])
    assert len(ranks) == 7
    np.testing.assert_array_equal(ranks, stats.rankdata(scores))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"measures": "nr_insts"}, "Did you mean 'nr_inst'"),
        ({"measures": "statistics"}, "Did you mean 'statistical'"),
        ({"measures": "cor.maen"}, "Did you mean 'mean'"),
        ({"measures": "cor.quantiles.7"}, "Unknown output"),
        ({"measures": "nr_inst.mean"}, "single number"),
        ({"measures": "cor.mean.relative"}, "Only these landmarkers"),
        ({"measures": []}, "selects no measure"),
        ({"measures": len}, "neither a name nor"),
        ({"measures": ["nr_inst", measure(lambda data: 1)]}, "return annotation"),
        ({"summaries": "medain"}, "Did you mean 'median'"),
        ({"params": {"t_mean": {"cut": 0.1}}}, "Did you mean 'pcut'"),
        ({"params": {"tmean": {"pcut": 0.1}}}, "Did you mean 't_mean'"),
        ({"summary_params": {"sd": {"dof": 0}}}, "Did you mean 'ddof'"),
        ({"max_cost": "cheap"}, "Unknown cost"),
        ({"y": "label"}, "Unknown target column 'label'"),
        ({"X": Dataset(X), "seed": 3}, "pass seed to Dataset"),
    ],
)
def test_a_bad_request_says_what_to_change(request_, message):
    with pytest.raises(InputError, match=message):
        mf.extract(**{"X": X} | request_)


def test_only_what_is_asked_for_is_imported():
    program = (
        "import sys, metafeatures as mf; mf.extract([[1], [2]], measures='nr_inst');"
        "print([m for m in sys.modules if m.startswith(('metafeatures.measures.general.', "
        "'metafeatures.measures.stat', 'sklearn', 'scipy', 'numba'))])"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.strip() == "['metafeatures.measures.general.nr_inst']"
