import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from metafeatures import EncoderSelector
from metafeatures.cli import main
from metafeatures.encoders.evidence import FOLD_SCORES, read_table
from metafeatures.encoders.names import ADVISED, BOTH, KINDS
from metafeatures.metadataset import MetaDataset, TaskTable
from metafeatures.validation.reference import load_reference, write_reference
from metafeatures.validation.reference.encoders import scoring


def test_shared_blocks_score_as_the_selector_does_in_a_plain_pipeline(shops, monkeypatch):
    X, y = shops(3)
    learner = KNeighborsClassifier(10, weights="distance")
    monkeypatch.setattr(scoring, "stand_ins", lambda *_: {"knn": learner})
    table = TaskTable("shops", X, y, task="classification")
    columns = ["learner", "metric", "fold", *scoring.COMPARED]
    found = pd.DataFrame(scoring.score_table(table), columns=columns).set_index("metric")
    expected = cross_validate(
        make_pipeline(EncoderSelector(overrides={"town": BOTH, "kind": BOTH}), learner),
        X,
        y,
        cv=scoring.outer_splits(scoring.as_dataset(table)),
        scoring={"auc": "roc_auc_ovr", "balanced_accuracy": "balanced_accuracy"},
    )
    for metric in ("auc", "balanced_accuracy"):
        assert found.loc[metric, BOTH].to_numpy() == pytest.approx(expected[f"test_{metric}"])


def test_the_gate_sees_the_mean_of_the_four_kinds_on_a_wide_track():
    reference = load_reference()
    track, folds = (
        reference.tracks["encoders"],
        read_table(reference.folder / "encoders" / FOLD_SCORES),
    )
    folds = folds.query("metric != 'balanced_accuracy'")
    means = folds.groupby("task")[list(ADVISED)].mean().loc[track.tasks.index]
    assert set(folds["learner"]) == set(KINDS)
    assert track.scores.to_numpy() == pytest.approx(means.to_numpy(), abs=1e-5)
    assert (~track.audit).sum() >= 450


def test_the_command_builds_the_track_from_both_learner_tracks(shops, tmp_path, monkeypatch):
    tracks, tables = {}, {}
    for task, n_classes in {"classification": 2, "regression": 0}.items():
        X, y = shops(n_classes, n_rows=60, n_towns=4)
        tables[task] = [
            TaskTable("a", X[["area", "town"]], y),
            TaskTable("numbers", X[["area"]], y),
        ]
        tracks[task] = MetaDataset.from_scores(task, pd.DataFrame({"s": [1, 1]}, ["a", "numbers"]))
    write_reference(tmp_path, tracks, tables)
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(tmp_path))
    monkeypatch.setenv("METAFEATURES_CACHE", str(tmp_path))
    command = ["reference", "--track", "encoders", "--jobs", "1", "--step"]
    assert main([*command, "rules"]) == 2
    assert main([*command, "scores"]) == 0
    reference = load_reference()
    track = reference.tracks["encoders"]
    assert (track.task, *track.scores.index) == ("mixed", "a@classification", "a@regression")
    assert [(t.task, t.X.shape) for t in reference.tables("encoders")] == [
        ("classification", (60, 2)),
        ("regression", (60, 2)),
    ]
    assert np.all(track.scores["one_hot"] > 0.55)
    assert main([*command, "rules"]) == 2  # One family is too few.
