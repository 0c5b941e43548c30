"""A meta-dataset made ready to give advice: build, save, load, test and ask it."""

import os
import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from metafeatures.advice.evaluation import cross_validate, evaluation
from metafeatures.advice.explanation import differences, similar_tasks, telling_outputs
from metafeatures.advice.findings import Findings
from metafeatures.advice.forecast import DEFAULT_LEVEL, check_level
from metafeatures.advice.importance import importance
from metafeatures.advice.inputs import SIZES, Described, choose_inputs, describe_new
from metafeatures.advice.model import RegretModel, check_enough
from metafeatures.advice.race import DEFAULT_BUDGET, check_budget, settle
from metafeatures.advice.results import gathering
from metafeatures.advice.results.aslib import is_scenario
from metafeatures.advice.storage import Saved, read_advisor, write_advisor
from metafeatures.advice.tables import as_sources, load_tasks
from metafeatures.batch.sources import Source
from metafeatures.catalogue import Measure, measure_entries
from metafeatures.dataset import DEFAULT_MAX_ROWS, ColumnType, Dataset, Task
from metafeatures.errors import InputError, unknown_name
from metafeatures.extraction.plan import Measures, make_plan
from metafeatures.extraction.single import as_dataset, describe
from metafeatures.metadataset import BuildOptions, MetaDataset, add_values, score_tasks
from metafeatures.metadataset.similarity import Neighbourhood

QUICK_CELLS = 200_000

Learners = Mapping[str, Any] | Iterable[Any]


class Advisor:
    """Recommends algorithms from a meta-dataset. `build` and `from_results` make one.

    Parameters
    ----------
    meta
        The algorithms' scores and the measures' values on known datasets.
    learners
        The estimators that were scored, by name; or a list of names, if they are the panel's.
        With them, `recommend` also returns pipelines.
    measures
        Those to judge by, as in `extract`. The default is every catalogue measure in `meta`.
        One that `meta` lacks, or holds in another version, is left out with a note. The
        features that a user brought are always used.
    quick
        Measure a large new table on fewer rows, and fit a smaller model, as `recommend` does.
    """

    def __init__(
        self,
        meta: MetaDataset,
        learners: Learners | None = None,
        measures: Measures | None = None,
        *,
        quick: bool = False,
    ) -> None:
        check_enough(meta.scores.shape[1], meta.families.nunique())
        self.meta = meta
        self.learners = None if learners is None else _by_name(learners, meta.task)
        if self.learners is not None and (absent := set(meta.scores.columns) - set(self.learners)):
            raise InputError(f"The learners lack {min(absent)!r}, which the meta-dataset scores.")
        self._inputs, self._quick = choose_inputs(meta, measures), quick
        self.measures = self._inputs.columns
        """The measures and features that the advice depends on, each with its outputs."""
        self.outputs = [output for outputs in self.measures.values() for output in outputs]
        self.notes: list[str] = []
        """What was left out of the results that the advisor was made from."""
        self._regrets: dict[int, pd.DataFrame] = {}

    @classmethod
    def build(
        cls,
        datasets: Any,
        target: str | int | None = None,
        *,
        learners: Learners | None = None,
        scoring: Any = None,
        measures: Measures = "curated",
        families: Any = None,
        task: Task | None = None,
        max_rows: int | None = DEFAULT_MAX_ROWS,
        options: BuildOptions | None = None,
        seed: int = 0,
    ) -> Self:
        """Score learners on tables and measure the tables, as is done for the reference.

        Parameters
        ----------
        datasets, target
            Files, folders or `(X, y)` pairs, in a list or by name, as in `extract_many`.
        learners
            Estimators by name, or names from the panel; by default, the whole panel. They get
            the numeric matrix that `make_preprocessor` makes of a table.
        scoring
            A scikit-learn scorer or its name. Its scale must be the same on every table.
        families
            Table name to source, for tables that are not independent of each other.
        max_rows
            Larger tables are sampled to this size.
        options
            Workers, a time limit, and the file from which a stopped build resumes.
        """
        from metafeatures.learners import learner_panel

        measures = _listed(measures)
        make_plan(measures)  # A misspelt measure is refused before the long work.
        template = Source(None, None, target, {"task": task, "seed": seed, "max_rows": max_rows})
        task, tables = load_tasks(datasets, template, {} if families is None else families)
        panel = learner_panel(task, seed=seed)
        learners = _by_name(list(panel) if learners is None else learners, task)
        if unknown := [x for x in learners.values() if isinstance(x, str) and x not in panel]:
            raise unknown_name(f"{task} learner", unknown[0], panel)
        check_enough(len(learners), len({table.family or table.name for table in tables}))
        scored = {name: panel[x] if isinstance(x, str) else x for name, x in learners.items()}
        meta = score_tasks(
            tables, task, learners=scored, scoring=scoring, options=options, seed=seed
        )
        meta = add_values(
            meta, tables, measures=[*measures, *SIZES], summaries="curated", options=options
        )
        return cls(meta, learners, measures)

    @classmethod
    def from_results(
        cls,
        scores: Any,
        *,
        features: Any = None,
        tables: Any = None,
        minimize: bool = False,
        families: Any = None,
        metric: str | None = None,
        target: str | int | None = None,
        measures: Measures | None = None,
        options: BuildOptions | None = None,
    ) -> Self:
        """An advisor from scores that you already have. The algorithms are only names.

        Parameters
        ----------
        scores
            A DataFrame or a file: datasets by algorithms, or a row for each run, with the columns
            dataset, algorithm and score. An empty cell is a missing run, and repeated runs are
            averaged. Or the folder of an ASlib scenario, with its features, direction and folds.
        features
            Your own numbers or categories: a DataFrame or a file with a row for each dataset.
        tables, target
            The datasets themselves, to be measured, as in `extract_many`. They need no target.
            A file goes by its name in `scores`, with or without its folders and its ending.
        minimize
            Whether lower scores are better, as for errors and run times.
        families
            Dataset name to source, for datasets that are not independent of each other.
        metric
            The score's name. If runs have several columns of numbers, it says which to use.
        measures
            As in `extract`. The default is `curated` if the tables have targets, or else `all`.
        options
            Workers, a time limit, and the file from which measuring resumes.

        Examples
        --------
        >>> size = pd.DataFrame({"size": range(40)})
        >>> errors = pd.DataFrame({"small": size["size"], "large": 40 - size["size"]})
        >>> advisor = Advisor.from_results(errors, features=size, minimize=True)
        >>> advisor.recommend(features={"size": 35}).index[0]
        'large'
        """
        meta, notes = gathering.gather_scores(scores, metric, minimize)
        if features is None and tables is None and not meta.features:
            raise InputError("Advice needs the datasets' features, their tables, or both.")
        if features is not None:
            meta = gathering.with_features(meta, features)
        if families is not None:
            meta = gathering.with_families(meta, families)
        if tables is not None:
            sources = gathering.without_results(
                as_sources(tables, Source(None, None, target)), [scores, features, families]
            )
            if measures is None:
                measures = "all" if all(each.target is None for each in sources) else "curated"
            measures = _listed(measures)
            plan = make_plan([*measures, *SIZES])
            meta = gathering.with_tables(meta, sources, plan, options or BuildOptions(n_jobs=-1))
        meta, left_out = gathering.without_unscored(meta)
        advisor = cls(meta, measures=None if tables is None else measures)
        advisor.notes = notes + left_out
        for note in advisor.notes:
            warnings.warn(note, stacklevel=2)
        return advisor

    def recommend(
        self,
        X: Any = None,
        y: Any = None,
        *,
        features: Any = None,
        task: Task | None = None,
        types: Mapping[Any, ColumnType] | None = None,
        level: float = DEFAULT_LEVEL,
        budget: float = DEFAULT_BUDGET,
        seed: int = 0,
    ) -> pd.DataFrame:
        """As `metafeatures.recommend`, from this meta-dataset.

        Give what the advisor was made from: the new table, its `features` (a mapping, a Series or
        one row), or both. There is a column `estimator` if the advisor has its learners. Only
        the panel's learners race, and only under the default metric.
        """
        new = self.describe(X, y, features=features, task=task, types=types, seed=seed)
        ranking = self.rank(new, level, budget)
        return ranking if new.data is None else self.add_pipelines(ranking, new.data, types, y)

    def describe(
        self, X: Any = None, y: Any = None, *, features: Any = None, **settings: Any
    ) -> Described:
        """A new dataset's values of the advisor's `outputs`. `settings` are those of `Dataset`."""
        if features is None and not self._inputs.plan.names and _is_row(X):
            X, features = None, X
        data = None if X is None else as_dataset(X, y, **settings)
        most_cells = QUICK_CELLS if self._quick else None
        return describe_new(self.meta, self._inputs, data, features, most_cells)

    def rank(
        self, new: Described, level: float = DEFAULT_LEVEL, budget: float = DEFAULT_BUDGET
    ) -> pd.DataFrame:
        """The advice for a described dataset, without pipelines."""
        check_level(level)
        check_budget(budget)
        placement, race = self.space.place(new.values), None
        forecast = next(self._model.forecasts(placement.position[None]))
        if new.data and self._is_of_panel and self.meta.metric in ("auc", "closeness"):
            forecast, race = settle(forecast, self.meta, new.data, budget)
        ranking = forecast.table(self.meta.scores.columns, level)
        effects = self._model.effects(placement.position, ranking.index[0])
        notes = list(new.notes)
        if unlike := differences(self.meta, new.data, placement):
            notes.append(
                f"This table is unlike any of the {len(self.meta.tasks):,} known ones: "
                f"{'; '.join(unlike)}. Cross-validate the learners, and do not rely on the gaps."
            )
        ranking.attrs = {
            "table": new.data and describe(new.data),
            "metric": self.meta.metric,
            "level": level,
            "similar": similar_tasks(self.meta, placement),
            "measures": telling_outputs(effects, new.values, placement),
            "race": race,
            "unlike_any": bool(unlike),
            "notes": notes,
        }
        return ranking

    def add_pipelines(
        self, ranking: pd.DataFrame, data: Dataset, types: Mapping[Any, ColumnType] | None, y: Any
    ) -> pd.DataFrame:
        """The result of `rank`, with the column `estimator` if the advisor has its learners."""
        if self.learners is None:
            return ranking
        from metafeatures.learners import learner_panel, with_preprocessing

        panel, target = learner_panel(data.task, seed=data.seed), y if isinstance(y, str) else None
        pipelines = np.empty(len(ranking), object)  # pandas would unpack a list of pipelines.
        for row, name in enumerate(ranking.index):
            given = self.learners[name]
            learner = panel[given] if isinstance(given, str) else given
            pipelines[row] = with_preprocessing(learner, seed=data.seed, types=types, target=target)
        return ranking.assign(estimator=pipelines)

    def evaluate(self, seed: int = 0) -> Findings:
        """The regret of trying the first one or three algorithms, on datasets held out in turn.

        `regret` is the advisor's. Beside it stand `fixed_regret`, of the best fixed choice on the
        other datasets, `random_regret` and `oracle_regret`, with their 95% intervals. `closed` is
        the share of `fixed_regret` that advice saves, from `low` to `high`. `attrs["verdict"]`
        says in words whether it beats the fixed choice, and `attrs["missing_runs"]` counts those.
        """
        return evaluation(self.meta, self._cross_validated(seed), seed)

    def held_out(self, seed: int = 0) -> pd.DataFrame:
        """For each dataset: the `pick` made without its family, the `best`, and the `regret`."""
        tested = self._cross_validated(seed).assign(best=self.meta.best)
        tested = tested.rename(columns={"advice_1": "regret", "fixed_1": "fixed_regret"})
        shown = ["pick", "best", "regret", "fixed_pick", "fixed_regret", "family", "fold"]
        return tested[shown].rename_axis("dataset")

    def importance(self) -> Findings:
        """The measures, ranked by how much they explain of the differences between algorithms.

        `importance` is the share that a measure adds to the other accepted ones, from `low` to
        `high` at 95%, and `alone` its share without them. `accepted` says whether its `p_value`
        passes the gate's test, at a level that allows for the number of measures.
        `attrs["verdict"]` says whether there are enough datasets, and `attrs["datasets_needed"]`
        about how many it takes.
        """
        return Findings.of(
            self._importance.copy(), **cast("dict[str, Any]", self._importance.attrs)
        )

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write CSV and JSON files. Of learners and measures, only the names are kept."""
        write_advisor(Path(folder), Saved(self.meta, self.outputs, self._is_of_panel, self.notes))

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        learners: Learners | None = None,
        measures: Iterable[Measure] = (),
    ) -> Self:
        """Read what `save` or `MetaDataset.save` wrote, or an ASlib scenario.

        Pass your own learners and measures again.
        """
        if is_scenario(folder):
            return cls.from_results(folder)
        meta, outputs, of_panel, notes = read_advisor(Path(folder))
        own = {measure.name: measure for measure in measures}
        brought = {output for columns in meta.features.values() for output in columns}
        names = {output: output.partition(".")[0] for output in outputs if output not in brought}
        if absent := set(names.values()) - own.keys() - measure_entries().keys():
            raise InputError(
                f"The measure {min(absent)!r} is not in the catalogue. "
                "Pass its function to Advisor.load under measures."
            )
        if learners is None and of_panel:
            learners = list(meta.scores.columns)
        advisor = cls(meta, learners, [own.get(name, output) for output, name in names.items()])
        advisor.notes = notes
        return advisor

    @property
    def space(self) -> Neighbourhood:
        """The known datasets, by the ranks of their outputs."""
        return self._model.space

    @property
    def _is_of_panel(self) -> bool:
        return self.learners is not None and all(x == name for name, x in self.learners.items())

    @cached_property
    def _model(self) -> RegretModel:
        return RegretModel(self.meta, self.outputs, quick=self._quick)

    @cached_property
    def _importance(self) -> Findings:
        return importance(self.meta, self.measures)

    def _cross_validated(self, seed: int) -> pd.DataFrame:
        if seed not in self._regrets:
            self._regrets[seed] = cross_validate(self.meta, self.outputs, seed, quick=self._quick)
        return self._regrets[seed]


def _is_row(X: Any) -> bool:
    return isinstance(X, Mapping) or np.ndim(X) == 1 or np.shape(X)[:1] == (1,)


def _listed(measures: Measures) -> list[str | Measure]:
    return [measures] if isinstance(measures, str | Measure) else list(measures)


def _by_name(learners: Learners, task: Any) -> dict[str, Any]:
    """Name to estimator, where text stands for the panel's learner of that name."""
    from metafeatures.learners.training import name_estimators

    if not isinstance(learners, Mapping):
        learners = learners.split(",") if isinstance(learners, str) else list(learners)
    return name_estimators(learners, task, "learner")
