import pytest

import metafeatures as mf

DESCRIPTION = """
performance_measures: [runtime, quality]
maximize: [false, true]
performance_type: [runtime, solution_quality]
algorithm_cutoff_time: 100
"""
STATUS = "runstatus {ok, timeout, memout, crash}"


def write_arff(path, attributes, rows):
    header = ["instance_id STRING", "repetition NUMERIC", *attributes]
    lines = ["@RELATION r", *(f"@ATTRIBUTE {line}" for line in header), "@DATA", *rows]
    path.write_text("\n".join(lines) + "\n")


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "description.txt").write_text(DESCRIPTION)
    runs = [f"0{i}, 1, slow, 50, 3, ok" for i in range(8)]
    runs += [
        "00,1,fast,100,1,timeout",
        "01,1,fast,2,1,crash",
        "02,1,fast,?,1,memout",
        "02,2,fast,7,1,crash",
    ]
    runs += ["03,1,fast,10,1,ok", "03,2,fast,100,5,timeout", "04,1,fast,101,1,ok"]
    runs += [f"0{i},1,fast,1,1,ok" for i in (5, 6, 7)]
    columns = ["algorithm STRING", "runtime NUMERIC", "quality NUMERIC", STATUS]
    write_arff(tmp_path / "algorithm_runs.arff", columns, runs)
    values = [f"0{i},1,{i},{'ab'[i % 2]},?" for i in range(8)] + ["00,2,3,a,?", "01,2,?,?,?"]
    columns = ["size NUMERIC", "kind {a,b}", "lost NUMERIC"]
    write_arff(tmp_path / "feature_values.arff", columns, values)
    folds = [f"0{i},{again},{1 + i // (2 * again)}" for again in (2, 1) for i in range(8)]
    write_arff(tmp_path / "cv.arff", ["fold NUMERIC"], folds)
    return tmp_path


def test_unsolved_runs_cost_ten_cutoffs_and_repeats_are_averaged(scenario):
    meta = mf.Advisor.from_results(scenario).meta
    assert (meta.minimize, meta.metric) == (True, "PAR10")
    assert meta.scores.fast.tolist() == [1000, 1000, 1000, 505, 1000, 1, 1, 1]
    assert meta.values["size"].tolist() == [1.5, *range(1, 8)]
    assert meta.features == {"size": ["size"], "kind": ["kind=a", "kind=b"]}


def test_its_folds_are_used_and_saved(scenario, tmp_path):
    mf.Advisor.load(scenario).save(tmp_path / "saved")
    assert mf.Advisor.load(tmp_path / "saved").held_out().fold.tolist() == [1, 1, 2, 2, 3, 3, 4, 4]


def test_another_measure_has_its_own_direction_and_no_penalty(scenario):
    meta = mf.Advisor.from_results(scenario, metric="quality").meta
    assert (meta.minimize, meta.scores.fast.tolist()[:4]) == (False, [1, 1, 1, 3])
    with pytest.raises(mf.InputError, match="quality is to be maximised"):
        mf.Advisor.from_results(scenario, metric="quality", minimize=True)


def test_single_values_in_place_of_lists_and_no_cutoff_or_folds(scenario):
    about = "performance_measures: Runtime\nmaximize: no\nperformance_type: runtime\n"
    (scenario / "description.txt").write_text(about + "algorithm_cutoff_time: '?'\n")
    (scenario / "cv.arff").unlink()
    meta = mf.Advisor.from_results(scenario).meta
    assert (meta.minimize, meta.scores.fast["00"], "fold" in meta.tasks) == (True, 100, False)


@pytest.mark.parametrize(
    ("text", "message"), [("a: [", "is not YAML"), ("maximize: no", "state performance_measures")]
)
def test_a_broken_description_is_refused(scenario, text, message):
    (scenario / "description.txt").write_text(text)
    with pytest.raises(mf.InputError, match=message):
        mf.Advisor.from_results(scenario)
