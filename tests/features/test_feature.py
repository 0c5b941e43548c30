import pickle
from copy import deepcopy
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_selector
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, TargetEncoder

from metafeatures import Feature, FeaturePipeline, InputError
from metafeatures.features import GroupStatistic, PerGroup


@pytest.fixture
def X():
    columns = {
        "a": [1.0, np.nan, 5.0],
        "b": [30, 10, 20],
        "kind": ["x", "y", "x"],
        "note": ["red door", "red", "door door"],
    }
    return pd.DataFrame(columns, index=[7, 7, 2])


class Centre:
    def fit(self, X, y=None):
        self.mean = X.mean()

    def transform(self, X):
        return (X - self.mean).to_numpy()


@pytest.mark.parametrize(
    ("input", "transformer", "expected"),
    [
        ("b", None, {"f": [30, 10, 20]}),
        ("b", lambda b: b.rank(), {"f": [3, 1, 2]}),
        ("b", lambda b: b.sort_values(), {"f": [30, 10, 20]}),
        ("b", lambda b: [Decimal(cell) for cell in b], {"f": [30, 10, 20]}),
        ("b", lambda b: pd.cut(b, [0, 15, 40], labels=[0, 1]), {"f": [1, 0, 1]}),
        ("a", lambda a: a.astype("Int64"), {"f": [1, np.nan, 5]}),
        ("a", [SimpleImputer(), lambda a: a.between(2, 4)], {"f": [0, 1, 0]}),
        (["b"], Centre(), {"f": [10, -10, 0]}),
        (["a", "b"], ("a", SimpleImputer()), {"f_a": [1, 3, 5], "f_b": [30, 10, 20]}),
        (["a", "b"], [SimpleImputer(), lambda df: df.a + df.b], {"f": [31, 13, 25]}),
        (["a", "b"], (["a", "b"], lambda df: df[["b", "a"]].fillna(0)),
         {"f_a": [1, 0, 5], "f_b": [30, 10, 20]}),
        (["kind", "b"], ("kind", OneHotEncoder()),
         {"f_b": [30, 10, 20], "f_kind_x": [1, 0, 1], "f_kind_y": [0, 1, 0]}),
        ("kind", OneHotEncoder(), {"f_x": [1, 0, 1], "f_y": [0, 1, 0]}),
        ("kind", [OneHotEncoder(), lambda df: df.kind_y], {"f": [0, 1, 0]}),
        ("kind", [OneHotEncoder(), MinMaxScaler()], {"f_x": [1, 0, 1], "f_y": [0, 1, 0]}),
        ("note", CountVectorizer(), {"f_door": [1, 0, 2], "f_red": [1, 1, 0]}),
        ("note", make_pipeline(CountVectorizer()), {"f_door": [1, 0, 2], "f_red": [1, 1, 0]}),
        (make_column_selector("^b"), np.negative, {"f": [-30, -10, -20]}),
        (["b", "kind"], GroupStatistic("kind", "max"), {"f": [30, 10, 30]}),
        ("kind", GroupStatistic("kind", "size"), {"f": [2, 1, 2]}),
    ],
)  # fmt: skip
def test_shorthands(X, input, transformer, expected):
    feature, before = Feature(input, transformer, name="f"), X.copy()
    expected = pd.DataFrame(expected, X.index, dtype=float)
    pd.testing.assert_frame_equal(feature.fit_transform(X), expected)
    for twin in (feature, deepcopy(feature), pickle.loads(pickle.dumps(feature))):
        pd.testing.assert_frame_equal(twin.transform(X), expected)
    pd.testing.assert_frame_equal(clone(feature).fit(X).transform(X), expected)
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        (Feature("kinds"), "Did you mean 'kind'"),
        (Feature([]), "column's name or a list"),
        (Feature(["a", "a"]), "different ones"),
        (Feature("a", StandardScaler), r"instance: StandardScaler\(\)"),
        (Feature("a", "log"), "no transformer"),
        (Feature("a", lambda a: a.dropna()), r"3 rows, and returned shape \(2,\)"),
        (Feature("a", lambda a: None), "returned None"),
        (Feature("kind"), "'x', which is not a number"),
        (Feature("b", lambda b: b.astype(str)), "'30', which is not a number"),
        (Feature("b", pd.to_datetime), "not a number"),
        (Feature(["a", "b"], output=["one"]), "gives 2 column"),
    ],
)
def test_bad_features_say_why(X, feature, message):
    with pytest.raises(InputError, match=message):
        feature.fit(X)


def test_other_misuse(X):
    with pytest.raises(NotFittedError):
        Feature("a").transform(X)
    with pytest.raises(InputError, match="y has 2"):
        Feature("a").fit(X, [1, 2])
    with pytest.raises(InputError, match="Several columns are named 'a'"):
        Feature("a").fit(X[["a", "a"]])
    with pytest.raises(InputError, match="learns its levels"):
        Feature("kind", pd.get_dummies).fit(X).transform(X[:1])
    with pytest.raises(InputError, match="must be a list"):
        FeaturePipeline(Feature("a")).fit(X)
    with pytest.raises(InputError, match="not a Feature"):
        FeaturePipeline(["a"]).fit(X)
    with pytest.raises(KeyError, match="In the feature 'broken'"):
        FeaturePipeline([Feature(["a"], lambda df: df["b"], "broken")]).fit(X)


def test_a_transformer_cannot_change_the_callers_table(X):
    def scribble(column):
        column.iloc[0] = -1
        return column

    Feature("b", scribble).fit(X)
    assert X.b.tolist() == [30, 10, 20]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "transformer",
    [TargetEncoder(target_type="continuous"), [OneHotEncoder(), TruncatedSVD(2, n_iter=1)]],
)
def test_estimators_are_seeded(transformer):
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame({"id": rng.integers(40, size=200)}), rng.normal(size=200)
    one, other = (Feature("id", transformer).fit_transform(X, y) for _ in range(2))
    pd.testing.assert_frame_equal(one, other, check_exact=True)


def test_pipeline_names_its_columns_and_fits_no_feature_in_place(X):
    features = [
        Feature("b"),
        Feature("b", np.log),
        Feature("a", name="b_2"),
        Feature(["a", "b"]),
        Feature(["a", "b"], output=["left", "right"]),
    ]
    pipeline = FeaturePipeline(features).fit(X)
    names = ["b", "b_3", "b_2", "a_b_a", "a_b_b", "left", "right"]
    assert list(pipeline.get_feature_names_out()) == list(pipeline.transform(X)) == names
    assert not hasattr(features[0], "step_")
    assert FeaturePipeline().fit_transform(X).shape == (3, 0)
    assert FeaturePipeline([Feature(1)]).fit_transform(np.eye(2))["1"].tolist() == [0, 1]


def test_pipeline_cross_validates_and_pickles():
    X = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (60, 2)), columns=["a", "b"])
    pipeline = FeaturePipeline([Feature(["a", "b"], lambda df: df.a / df.b)])
    model = make_pipeline(pipeline, LinearRegression())
    assert cross_val_score(model, X, 3 * X.a / X.b) == pytest.approx(1)
    restored = pickle.loads(pickle.dumps(model.fit(X, 3 * X.a / X.b)))
    assert restored.predict(pd.DataFrame({"b": [2], "a": [8]})) == pytest.approx([12])


def test_groups_fall_back_on_all_rows():
    train = pd.DataFrame(
        {"g": ["a", "a", None, None, "b", "c"], "v": [1, 3, 10, 20, np.nan, 66]}, index=[0] * 6
    )
    new = pd.DataFrame({"g": ["a", np.nan, "b", "c", "unseen"], "v": np.nan})
    means = GroupStatistic("g", "mean").fit(train).transform(new)
    assert means.v.tolist() == [2, 15, 20, 66, 20]
    assert GroupStatistic("g", "size").fit(train).transform(new)["size"].tolist() == [2, 2, 1, 1, 0]
    filled = PerGroup("g", SimpleImputer(), min_rows=2).fit(train).transform(new)
    assert filled.v.tolist() == [2, 15, 20, 20, 20]
