import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from metafeatures import EncoderSelector
from metafeatures.cli import main
from metafeatures.encoders.evidence import Evidence, shipped_evidence
from metafeatures.encoders.names import ADVISED, FAMILIES
from metafeatures.learners import ColumnTyper
from metafeatures.metadataset import MetaDataset, TaskTable
from metafeatures.validation.reference import load_reference, write_reference
from metafeatures.validation.reference.encoders.build import by_repeat
from metafeatures.validation.reference.encoders.learners import Boosting, Forest
from metafeatures.validation.reference.encoders.trials import FIELDS, Trial, run_trials


def records(X, y, *trials):
    return pd.DataFrame(run_trials(ColumnTyper().fit_transform(X), y, trials), columns=FIELDS)


def test_shared_blocks_score_as_the_selector_does_in_a_plain_pipeline(shops):
    X, y = shops(3)
    choices = {"town": "target", "kind": "one_hot"}
    other = Trial("*", "other", {**choices, "kind": "frequency"}, ["knn"], 1)
    found = records(X, y, other, Trial("*", "mine", choices, ["knn"])).query("encoder == 'mine'")
    learner = KNeighborsClassifier(10, weights="distance")
    expected = cross_validate(
        make_pipeline(EncoderSelector(overrides=choices), learner),
        X,
        y,
        cv=RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0),
        scoring={"auc": "roc_auc_ovr", "balanced_accuracy": "balanced_accuracy"},
    )
    for metric in ("auc", "balanced_accuracy"):
        assert found[metric].to_numpy() == pytest.approx(expected[f"test_{metric}"])


def test_a_failure_is_a_record(shops):
    X, y = shops()
    found = records(X[["town"]], y, Trial("*", "drop", {"town": "drop"}, ["linear"], 1))
    (repeat,) = by_repeat(found.assign(task="t")).to_dict("records")
    assert repeat["failure"] == "ValueError: no column is left"
    assert np.isnan(repeat["auc"])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_lean_ensembles_agree_with_scikit_learns(n_classes):
    X = np.random.default_rng(0).normal(size=(400, 4))
    y = np.digitize(X[:, 0] + X[:, 1] ** 2, [0.3, 1.5][: n_classes - 1])
    forest = RandomForestClassifier(40, min_samples_leaf=3, random_state=0)
    boosting = HistGradientBoostingClassifier(max_iter=20, learning_rate=0.3, min_samples_leaf=5)
    for lean, peer in ((Forest(), forest), (Boosting(), boosting)):
        ours, theirs = (m.fit(X[:300], y[:300]).predict_proba(X[300:]) for m in (lean, peer))
        assert abs(ours - theirs).mean() < 0.08


def test_the_gate_sees_the_mean_of_the_families_scores():
    track, evidence = load_reference().tracks["encoders"], shipped_evidence()
    whole = evidence.records.query(f"column == '*' and learner in {FAMILIES}")
    means = whole.pivot_table("auc", "task", "encoder").loc[track.tasks.index, list(ADVISED)]
    assert len(means) >= 150
    assert track.scores.to_numpy() == pytest.approx(means.to_numpy(), abs=1e-5)
    assert "cardinality" in track.measures


def test_the_command_builds_the_track_from_the_classification_tasks(shops, tmp_path, monkeypatch):
    X, y = shops(n_rows=100, n_towns=4)
    tables = [TaskTable("a", X[["area", "town"]], y), TaskTable("numbers", X[["area"]], y)]
    meta = MetaDataset.from_scores("classification", pd.DataFrame({"s": [1, 1]}, ["a", "numbers"]))
    write_reference(tmp_path, {"classification": meta}, {"classification": tables})
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(tmp_path))
    monkeypatch.setenv("METAFEATURES_CACHE", str(tmp_path))
    command = ["reference", "--track", "encoders", "--jobs", "1", "--step"]
    assert main([*command, "rules"]) == 2
    assert main([*command, "scores"]) == 0
    assert load_reference().tracks["encoders"].scores.index.tolist() == ["a"]
    assert load_reference().table("encoders", "a")[0].shape == (100, 2)
    evidence = Evidence.load(tmp_path / "encoders")
    assert evidence.examples("column", "linear", "auc").scores[0, :2].min() > 0.7
    assert main([*command, "rules"]) == 2  # One family is too few.
