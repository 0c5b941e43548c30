"""Several rows of one subject."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import TargetEncoder

from metafeatures import Feature
from metafeatures.cli import main
from metafeatures.selection.baseline import Baseline
from metafeatures.validation import select_features
from metafeatures.validation.features.crossfit import CrossFit
from metafeatures.validation.features.problem import Problem
from metafeatures.validation.features.project import FeatureProject

N_PATIENTS = 60


def visits(rng):
    """Each patient has a level of their own, and the dose matters."""
    patient = np.repeat(np.arange(N_PATIENTS), rng.integers(2, 20, N_PATIENTS))
    dose, error = rng.normal(size=(2, len(patient)))
    outcome = 2 * rng.normal(size=N_PATIENTS)[patient] + dose + error
    return pd.DataFrame({"patient": [f"p{n}" for n in patient], "dose": dose, "y": outcome})


def test_a_patients_own_noise_passes_at_the_level_only_if_the_group_is_named(tmp_path):
    rng = np.random.default_rng(0)
    table = visits(rng)
    table.to_csv(tmp_path / "visits.csv", index=False)
    noise = rng.normal(size=(1000, N_PATIENTS))[:, pd.factorize(table.patient)[0]]

    def passing(name, *options):
        arguments = tmp_path / "visits.csv", tmp_path / name, "--target=y", *options
        assert main(["init", *map(str, arguments)]) == 0
        project = FeatureProject(tmp_path / name)
        (targets,) = project.problem.tracks().values()
        test = Baseline(targets, {}).test
        assert test(targets.block(table[["dose"]].to_numpy())).p_value < 1e-4
        p_values = [test(targets.block(column[:, None])).p_value for column in noise]
        return np.mean(np.less(p_values, 0.01)), project.reference

    (plain, one), (grouped, other) = passing("plain"), passing("grouped", "--group=patient")
    assert plain > 0.3
    assert grouped <= 0.015
    assert one != other


def test_cross_fitting_keeps_a_patients_rows_together():
    table = visits(np.random.default_rng(0))
    features = {"who": Feature("patient", TargetEncoder()), "dose": Feature("dose")}
    assert select_features(features, table, table.y).accepted == ["who", "dose"]
    assert select_features(features, table, table.y, group="patient").accepted == ["dose"]
    honest = CrossFit(features["who"], Problem.of(table, table.y, group="patient")).honest
    assert honest.iloc[:, 0].nunique() == 5  # Each fold gets the mean of its training rows.


def test_a_row_without_a_group_is_a_group_of_its_own():
    X = pd.DataFrame({"patient": ["a", None, "a", None] * 6})
    groups = Problem.of(X, np.arange(24) / 2, group="patient").groups
    assert sorted(np.bincount(groups)) == [1] * 12 + [12]
