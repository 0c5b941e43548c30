"""The second stage, the fresh views, and the release's test on the audit split."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from metafeatures.cli import main
from metafeatures.errors import InputError
from metafeatures.metadataset import MeasureColumns
from metafeatures.validation.checks.examine import examine
from metafeatures.validation.checks.views import fresh_view
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.examination import Examination, source_digest
from metafeatures.validation.trials.feedback import as_table
from metafeatures.validation.trials.founding import found_ledger
from metafeatures.validation.trials.ledger import Ledger
from metafeatures.validation.trials.tracks import gate_tracks, open_judge, sealed_tasks

TRACK = "classification"


@pytest.fixture
def judge(reference, ledger_path):
    return open_judge(reference, Ledger(ledger_path))


@pytest.fixture
def meta(reference):
    return gate_tracks(reference)[TRACK]


@pytest.fixture
def examined(reference):
    def make(column, name="candidate", **fields):
        identity = "measure", name, source_digest(name.encode()), reference.version
        return Examination(*identity, values={TRACK: {name: np.asarray(column)}}, **fields)

    return make


def advantage(meta):
    return (meta.scores["b"] - meta.scores["d"]).to_numpy()


def test_what_holds_only_on_the_open_families_is_rejected(judge, meta, examined):
    signal, sealed = advantage(meta), sealed_tasks(meta)
    noise = np.random.default_rng(0).normal(signal.mean(), signal.std(), len(signal))
    assert judge.judge(examined(signal)).verdict == "accepted"
    for on_sealed in noise, 2 * signal.mean() - signal:
        overfitted = examined(np.where(sealed, on_sealed, signal))
        assert judge.judge(replace(overfitted, is_forecast=True)).verdict == "accepted"
        report = judge.judge(overfitted)
        assert report.open_p < 1e-6 < report.alpha < report.p_value
        assert "on the sealed families" in as_table(report)


def test_a_forecast_owes_nothing_to_the_sealed_families(
    reference, ledger_path, judge, meta, examined
):
    sealed = sealed_tasks(meta)
    forecast = examined(np.where(sealed, np.nan, advantage(meta)), is_forecast=True)
    track = reference.tracks[TRACK]
    scores = track.repeat_scores.copy()
    scores.loc[meta.tasks.index[sealed]] *= -1
    other = load_reference(reference.folder)
    other.version, other.tracks = reference.version, {TRACK: replace(track, repeat_scores=scores)}
    assert open_judge(other, Ledger(ledger_path)).judge(forecast) == judge.judge(forecast)
    with pytest.raises(InputError, match="cannot be recorded"):
        judge.record(forecast)


def test_the_best_of_many_on_the_open_families_passes_at_the_nominal_rate(judge, meta, examined):
    rng, sealed, signal = np.random.default_rng(0), sealed_tasks(meta), advantage(meta)
    p_values = [
        judge.judge(examined(np.where(sealed, rng.normal(size=len(signal)), signal))).p_value
        for _ in range(200)
    ]
    assert 0.03 < np.mean(np.less(p_values, 0.1)) < 0.17


def test_a_view_drops_rows_but_no_class_and_keeps_each_columns_ranks():
    X = pd.DataFrame({"id": np.arange(400.0), "level": pd.Categorical(["a", "b"] * 200)})
    y = pd.Series([*["rare"], *["common"] * 399], dtype="category")
    sizes = set()
    for seed in range(20):
        view, target = fresh_view(X, y, "classification", np.random.default_rng(seed))
        sizes.add(len(view))
        assert target[0] == "rare"
        assert view.select_dtypes("number").iloc[:, 0].is_monotonic_increasing
        assert not set(view) & set(X)
    assert len(sizes) > 10
    assert 320 < min(sizes) < max(sizes) < 395


def test_a_lookup_that_slips_past_the_checks_is_noise_in_fresh_views(
    reference, ledger_path, judge, meta, write_measure, monkeypatch
):
    monkeypatch.setattr("metafeatures.validation.checks.fairness.MOST_DIGITS", 10**6)
    monkeypatch.setattr("metafeatures.validation.checks.corpus.LEAST_STABILITY", -1)
    tables = [reference.table(TRACK, task)[1] for task in meta.tasks.index]
    keys = [(len(y), int(y.value_counts().max())) for y in tables]
    known = dict(zip(keys, advantage(meta).tolist(), strict=True))
    body = "return KNOWN.get((data.n_rows, np.unique(data.target, return_counts=True)[1].max()), 0)"
    path = write_measure("lookup", body, top=f"KNOWN = {known}", declare="tasks='classification'")
    whole, viewed = (
        judge.judge(examine(path, reference, judge.ledger, seed=seed)) for seed in (None, 7)
    )
    assert (whole.verdict, viewed.verdict) == ("accepted", "rejected")


def test_feedback_names_a_rejected_near_copy(reference, ledger_path, meta, examined, tmp_path):
    track, rng = reference.tracks[TRACK], np.random.default_rng(1)
    noise = pd.Series(rng.normal(size=len(track.tasks)), track.tasks.index)
    folder = shutil.copytree(reference.folder, tmp_path / "reference")
    replace(track, values=track.values.assign(nr_attr=noise)).save(folder / TRACK)
    judge = open_judge(load_reference(folder), found_ledger(ledger_path, load_reference(folder)))
    report = judge.judge(examined(noise[meta.tasks.index] + rng.normal(0, 0.1, len(meta.tasks))))
    assert list(report.near_copies) == ["measure nr_attr"]
    assert "open to a retrial" in as_table(report)


def test_feedback_says_on_which_tables_it_helps(judge, meta, examined):
    rows, signal = meta.values["nr_inst"].to_numpy(), advantage(meta)
    report = judge.judge(examined(np.where(rows > np.median(rows), signal, signal.mean())))
    text = " ".join(as_table(report).split())
    assert "A higher candidate favours b and" in text
    assert "It gains most on tables with over" in text


def test_a_release_proposes_to_prune_what_harms_the_audit_split(
    reference, ledger_path, tmp_path, monkeypatch, capsys
):
    """The values of `nr_bin` are made a learner's advantage, as if it had memorised the gate."""
    track = reference.tracks[TRACK]
    values = track.values.assign(nr_bin=track.scores["b"] - track.scores["d"])
    measures = {**track.measures, "nr_bin": MeasureColumns(["nr_bin"], seconds=1e-3)}
    folder = shutil.copytree(reference.folder, tmp_path / "reference")
    replace(track, values=values, measures=measures).save(folder / TRACK)
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(folder))
    monkeypatch.setattr("metafeatures.validation.releasing.frozen_sets", dict)
    assert "nr_bin" in found_ledger(ledger_path, load_reference()).names("measure")
    assert main(["prune", "--harmful", "--apply", "--ledger", str(ledger_path)]) == 0
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines()[2:]]
    assert {row[1].strip(" `"): row[4].strip() for row in rows} == {
        "measure nr_inst": "keep",
        "measure freq_class": "keep",
        "measure nr_bin": "prune",
    }
    assert Ledger(ledger_path).names("measure") == ["nr_inst", "freq_class"]
    released = {"curated-1": ("nr_inst",)}
    monkeypatch.setattr("metafeatures.validation.releasing.frozen_sets", lambda: released)
    assert main(["prune", "--harmful", "--ledger", str(ledger_path)]) == 0
    assert "nr_inst" not in capsys.readouterr().out
