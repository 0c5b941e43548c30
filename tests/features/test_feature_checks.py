"""Each check is shown a feature that breaks it, in real child processes."""

import pytest

from metafeatures.validation.checks.runner import Child, child_pair
from metafeatures.validation.checks.source import Source
from metafeatures.validation.features.examine import CHECKS, Candidate
from metafeatures.validation.features.problem import Problem

HEADER = """\
import numpy as np, pandas as pd
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, TargetEncoder
from metafeatures import Feature
"""


def custom(fit="pass", transform="return X", extra="", input="area"):
    return f"""
class Custom(BaseEstimator):
    def fit(self, X, y):
        {fit}
        return self
    def transform(self, X):
        {transform}
    {extra}
feature = Feature({input!r}, Custom())"""


def naive_encoder(column):
    fit = "self.means, self.mean = y.groupby(X.iloc[:, 0]).mean(), y.mean()"
    return custom(fit, "return X.iloc[:, 0].map(self.means).fillna(self.mean)", input=column)


BROKEN = [
    ("syntax", "feature = ("),
    ("imports", "import os\nfeature = Feature('area')"),
    ("importable", "feature = Featur('area')"),
    ("is_feature", "feature = 3"),
    ("is_feature", "a, b = Feature('area'), Feature('noise')"),
    ("input_columns", "feature = Feature('aera')"),
    ("input_columns", "feature = Feature({'area'})"),
    ("transformer_interface", "feature = Feature('area', SimpleImputer)"),
    ("fits", "feature = Feature('street', SimpleImputer())"),
    ("fits_one_row", custom(fit="X.iloc[1]")),
    ("transforms", custom(transform="1 / 0", extra="def fit_transform(self, X, y): return X")),
    ("transforms_unseen_rows", "feature = Feature('id', OneHotEncoder())"),
    ("fit_transforms", custom(fit="assert len(X) < 300")),
    ("keeps_row_count", "feature = Feature('front', lambda s: s.dropna())"),
    ("keeps_row_count", "feature = Feature('noise', lambda s: s.drop_duplicates())"),
    ("numeric_output", "feature = Feature('street')"),
    ("numeric_output", "feature = Feature('id', OneHotEncoder(handle_unknown='ignore'))"),
    ("no_missing_values", "feature = Feature('front')"),
    ("no_infinite_values", "feature = Feature('id', np.log)"),
    ("deterministic", "feature = Feature('area', lambda s: s + np.random.default_rng().random())"),
    ("transforms_unseen_levels", "feature = Feature('street', OneHotEncoder())"),
    ("transforms_unseen_levels", "feature = Feature('rooms', OneHotEncoder())"),
    ("transforms_unseen_levels", "feature = Feature('grade', OneHotEncoder())"),
    ("transforms_unseen_levels",
     "feature = Feature('grade', lambda s: s.astype(object).map({'A1': 0, 'A2': 1}))"),
    ("deep_copies", custom(fit="self.rows = (row for row in X)")),
    ("pickles", custom("self.k = 1", "return X * self.k", "def __deepcopy__(s, m): return s\n"
                       "    def __getstate__(s): return {'k': 1 + hasattr(s, 'k')}")),
    ("input_unchanged", custom(transform="X['one'] = 1; return X", input=["area"])),
    ("input_unchanged", custom(fit="y.iloc[0] = 0")),
    ("transforms_one_row", custom("pass", "X.iloc[1]; return X",
                                  "def fit_transform(self, X, y): return X")),
    ("rows_independent", "feature = Feature('area', lambda s: s - s.mean())"),
    ("rows_independent", "feature = Feature('front', lambda s: s.fillna(s.median()))"),
    ("rows_independent", "feature = Feature('area', lambda s: s.index)"),
    ("target_leakage", "feature = Feature(['area', 'price'])"),
    ("target_leakage", "feature = Feature('tax', np.log)"),
    ("target_leakage", naive_encoder("id")),
    ("deterministic_across_processes", "feature = Feature('street', lambda s: s.map(hash))"),
    ("global_generators", "np.random.seed(0)\nfeature = Feature('area')"),
    ("silent", "feature = Feature('area', lambda s: print(s) or s)"),
]  # fmt: skip

SOUND = [
    "feature = same = Feature('area')",
    "feature = Feature(lambda df: df.columns[2:4], [SimpleImputer(), PCA(2)])",
    "feature = Feature('street', TargetEncoder())",
    "feature = Feature('id', TargetEncoder())",
    naive_encoder("street"),
    "feature = Feature('grade', lambda s: s.str[1].astype(int))",
    "feature = Feature(['rooms', 'grade'], OneHotEncoder(handle_unknown='ignore'))",
]


@pytest.fixture(scope="module")
def examine(houses, tmp_path_factory):
    X = houses.drop(columns="price").assign(tax=houses.price / 100)
    X = X.assign(rooms=X.id % 4, grade=(X.id % 2).map({0: "A1", 1: "A2"}).astype("category"))
    problem, (child, other_child) = Problem.of(X, houses.price), child_pair()

    def examine(text, name="candidate", child=child):
        path = tmp_path_factory.mktemp("feature") / f"{name}.py"
        path.write_text(HEADER + text)
        return Candidate(Source.read(path), problem, child, other_child).examine()

    with child, other_child:
        yield examine


@pytest.mark.parametrize(("check", "text"), BROKEN, ids=[check for check, _ in BROKEN])
def test_a_broken_feature_fails_its_check_first(examine, check, text):
    first = next((each for each in examine(text) if not each.passed), None)
    assert first
    assert first.name == check, first.message
    assert "\n" in first.message, "What was seen, then what to do."


@pytest.mark.parametrize("text", SOUND, ids=range(len(SOUND)))
def test_a_sound_feature_passes_every_check(examine, text):
    checks = examine(text)
    assert [each for each in checks if not each.passed] == []
    assert {check.__name__ for check in CHECKS} < {each.name for each in checks}


def test_a_failure_points_at_the_line(examine):
    failure = examine("def broken(s):\n    return s.nope\nfeature = Feature('area', broken)")[-1]
    assert (failure.name, failure.line) == ("fits", HEADER.count("\n") + 2)
    assert "AttributeError" in failure.message
    assert not examine("feature = Feature('area')", name="Bad-Name")[0].passed


def test_a_hang_fails_the_time_budget(examine):
    with Child(time_limit=1) as child:
        assert examine("while True: pass", child=child)[-1].name == "time_budget"
