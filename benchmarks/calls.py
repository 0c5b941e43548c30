"""What `width.py` times in Python. Each entry prepares a call; only the call is timed.

A label starts with the public name that it covers.
"""

import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import cached_property, partial
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pymfe.mfe import MFE
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier
from tables import Shape
from timing import Call

import metafeatures as mf
from metafeatures import encoders, files, metabags, validation
from metafeatures.cli import main
from metafeatures.learners import with_preprocessing
from metafeatures.metadataset import BuildOptions

RESAMPLES, TRIALS = 4, 3


class Input:
    """A table, in each form that some call takes it."""

    def __init__(self, shape: Shape, seed: int) -> None:
        self.shape = shape
        self.X, self.y, self.quantity = shape.table(seed)
        self.numbers = self.X.iloc[:, : shape.numeric]
        self._folder = tempfile.TemporaryDirectory()

    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder.name))

    @cached_property
    def file(self) -> Path:
        self.X.join(self.y).to_csv(path := self.scratch() / "table.csv", index=False)
        return path

    @cached_property
    def for_pymfe(self) -> tuple[np.ndarray, np.ndarray]:
        """pymfe takes neither DataFrames nor gaps."""
        filled = self.X.fillna(self.numbers.median()).fillna("missing")
        return filled.to_numpy(object), self.y.to_numpy(str)

    @cached_property
    def tree(self) -> DecisionTreeClassifier:
        return DecisionTreeClassifier(random_state=0).fit(self.numbers.iloc[:, :4], self.y)

    @cached_property
    def features(self) -> dict[str, mf.Feature]:
        """Four of scaled numbers, and one of one-hot text."""
        scaled = [SimpleImputer(), StandardScaler()]
        found = {name: mf.Feature([name], scaled) for name in self.numbers.columns[:4]}
        return found | {"c0": mf.Feature(["c0"], OneHotEncoder(**ONE_HOT))}

    def project(self) -> Path:
        """A new feature project on the table."""
        folder = self.scratch() / "project"
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            assert main(["init", str(self.file), str(folder), "--target", "y"]) == 0
        return folder

    def small_tables(self) -> list[tuple[pd.DataFrame, pd.Series]]:
        return [self.shape.table(seed)[:2] for seed in range(12)]

    @cached_property
    def advisor(self) -> mf.Advisor:
        return build_advisor(self.small_tables())


ONE_HOT = {"handle_unknown": "ignore", "max_categories": 20, "sparse_output": False}
Prepare = Callable[[Input], Call]


def extraction(measures: object, *, regression: bool = False, **settings: object) -> Prepare:
    def prepare(t: Input) -> Call:
        y = t.quantity if regression else t.y
        return partial(mf.extract, t.X, y, measures=measures, **settings)

    return prepare


def by_pymfe(groups: str, method: str = "extract", **arguments: object) -> Prepare:
    def prepare(t: Input) -> Call:
        table = t.for_pymfe
        return lambda: getattr(MFE(groups, random_state=0).fit(*table), method)(**arguments)

    return prepare


def few_rows(n_rows: int) -> int:
    """What a model is fitted to: 5,000 rows of the tall table, and up to 1,000 of the others."""
    return min(n_rows, max(1000, n_rows // 20))


def fitting(
    make: Callable[[int], Any], target: str = "quantity", rows: Callable[[int], int] = few_rows
) -> Prepare:
    """Fit a model, made for its number of rows, and predict 100 rows."""

    def prepare(t: Input) -> Call:
        n_rows = rows(len(t.X))
        X, y = t.X[:n_rows], getattr(t, target)[:n_rows]
        return lambda: make(n_rows).fit(X, y).predict(X[:100])

    return prepare


def stacking(n_rows: int) -> Any:
    return with_preprocessing(StackingRegressor(list(metabags.default_experts(n_rows).items())))


def expert(kind: type) -> Prepare:
    return fitting(lambda _: with_preprocessing(kind()))


def build_advisor(tables: list) -> mf.Advisor:
    return mf.Advisor.build(tables, learners=LEARNERS, options=BuildOptions(progress=False))


def reload_advisor(t: Input) -> Call:
    t.advisor.save(folder := t.scratch())
    return partial(mf.Advisor.load, folder)


def load_project_data(t: Input) -> Call:
    folder = t.project() / "src/project"
    return lambda: validation.FeaturePackage(folder).load_data()


def own_contributions(t: Input) -> Call:
    @mf.measure
    def spans(data: mf.Dataset) -> mf.Vector:
        return np.ptp(data.numeric, axis=0)

    @mf.summary
    def first(values: mf.Vector) -> float:
        return values[0]

    return partial(mf.extract, t.X, t.y, measures=spans, summaries=first)


def by_scikit_learn(encoder: object, n_numeric: int | None, n_text: int | None) -> Prepare:
    def prepare(t: Input) -> Call:
        numeric, text = t.numbers.columns, t.X.columns[t.shape.numeric :]
        transformer = make_column_transformer(
            (make_pipeline(SimpleImputer(), StandardScaler()), numeric[:n_numeric]),
            (encoder, text[:n_text]),
        )
        return partial(transformer.fit_transform, t.X, t.y)

    return prepare


SEARCH = {"max_trials": TRIALS, "n_jobs": 1}
LEARNERS = ["logistic", "tree"]
ON_TABLES: dict[str, Prepare] = {
    "read_table": lambda t: partial(files.read_table, t.file),
    "Dataset": lambda t: partial(mf.Dataset, t.X, t.y),
    "extract": extraction("curated"),
    "extract standard": extraction("standard"),
    "extract all": extraction("all"),
    "extract all, regression": extraction("all", regression=True),
    "measure and summary of one's own": own_contributions,
    "MFE": lambda t: lambda: mf.MFE().fit(t.X, t.y).extract(),
    "extract_intervals": lambda t: partial(
        mf.extract_intervals, t.X, t.y, measures="standard", resamples=RESAMPLES
    ),
    "extract_from_tree": lambda t: partial(mf.extract_from_tree, t.tree),
    "extract_many": lambda t: partial(mf.extract_many, [(t.X, t.y)] * 2, n_jobs=1, progress=False),
    "MetaFeatureExtractor": lambda t: partial(
        mf.MetaFeatureExtractor().fit_transform, [(t.X, t.y)]
    ),
    "recommend": lambda t: partial(mf.recommend, t.X, t.y),
    "recommend, regression": lambda t: partial(mf.recommend, t.X, t.quantity),
    "EncoderSelector": lambda t: partial(mf.EncoderSelector().fit_transform, t.X, t.y),
    "predict_encoder_scores": lambda t: partial(encoders.predict_encoder_scores, t.X, t.y),
    "FeaturePipeline of 5 Feature": lambda t: partial(
        mf.FeaturePipeline(list(t.features.values())).fit_transform, t.X, t.y
    ),
    "select_features": lambda t: partial(validation.select_features, t.features, t.X, t.y),
    "added_value": lambda t: partial(
        validation.added_value, t.numbers.iloc[:, 0], t.numbers.iloc[:, 1:], t.quantity
    ),
    "stream_select": lambda t: partial(
        validation.stream_select, dict(t.numbers.items()), t.quantity
    ),
    "AutoMLClassifier": fitting(lambda _: mf.AutoMLClassifier(**SEARCH), "y"),
    "AutoMLRegressor": fitting(lambda _: mf.AutoMLRegressor(**SEARCH)),
    "MetaBagsRegressor": fitting(lambda _: mf.MetaBagsRegressor()),
    "MARSRegressor": expert(metabags.MARSRegressor),
    "ProjectionPursuitRegressor": expert(metabags.ProjectionPursuitRegressor),
    "SupportVectorRegressor": expert(metabags.SupportVectorRegressor),
}
ONCE: dict[str, Prepare] = {
    "RowMetaFeatures": lambda t: partial(metabags.RowMetaFeatures().fit_transform, t.X, t.quantity),
    "load_example": lambda t: mf.load_example,
    "output_names": lambda t: partial(mf.output_names, "all"),
    "encoder_rules": lambda t: encoders.encoder_rules,
    "Advisor.build, 12 tables": lambda t: partial(build_advisor, t.small_tables()),
    "Advisor.load": reload_advisor,
    "Advisor.evaluate": lambda t: t.advisor.evaluate,
    "check_feature": lambda t: partial(validation.check_feature, t.features["x0"], t.project()),
    "list_features": lambda t: partial(validation.list_features, t.project()),
    "FeaturePackage.load_data": load_project_data,
}
PEERS: dict[str, tuple[str, Prepare]] = {
    "read_table": ("pandas.read_csv", lambda t: partial(pd.read_csv, t.file)),
    "extract standard": ("pymfe", by_pymfe("default")),
    "extract all": ("pymfe, all", by_pymfe("all")),
    "MFE": ("pymfe", by_pymfe("default")),
    "extract_intervals": (
        "pymfe, bootstrap",
        by_pymfe("default", "extract_with_confidence", sample_num=RESAMPLES),
    ),
    "extract_from_tree": (
        "pymfe, from a model",
        lambda t: partial(MFE("model-based").extract_from_model, t.tree),
    ),
    "MetaBagsRegressor": ("StackingRegressor", fitting(stacking)),
    "EncoderSelector": ("TargetEncoder", by_scikit_learn(TargetEncoder(), None, None)),
    "FeaturePipeline of 5 Feature": (
        "ColumnTransformer",
        by_scikit_learn(OneHotEncoder(**ONE_HOT), 4, 1),
    ),
}
