"""A meta-dataset made ready to give advice: build, save, load and ask it."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from metafeatures.advice.evaluation import cross_validate, summarise
from metafeatures.advice.explanation import differences, similar_tasks, telling_outputs
from metafeatures.advice.inputs import SIZES, choose_inputs, sample_like
from metafeatures.advice.model import DEFAULT_LEVEL, GapModel, check_enough
from metafeatures.advice.tables import load_tasks, require_target
from metafeatures.batch.sources import Source
from metafeatures.catalogue import Measure, measure_entries
from metafeatures.dataset import DEFAULT_MAX_ROWS, ColumnType, Dataset, Task
from metafeatures.errors import InputError, require_format, unknown_name
from metafeatures.extraction.plan import Measures, make_plan
from metafeatures.extraction.single import as_dataset, describe, extract_planned
from metafeatures.metadataset import BuildOptions, MetaDataset, add_values, score_tasks

FORMAT_VERSION = 1
_ABOUT = "advisor.json"

Learners = Mapping[str, Any] | Iterable[str]


class Advisor:
    """Recommends learners from a meta-dataset. `build` makes one from tables.

    Parameters
    ----------
    meta
        The learners' scores and the measures' values on known tables.
    learners
        The estimators that were scored, by name; or a list of names, if they are the panel's.
        `recommend` needs them for its pipelines.
    measures
        Those to judge by, as in `extract`. The default is every catalogue measure in `meta`.
        One that `meta` lacks, or holds in another version, is left out with a note.
    """

    def __init__(
        self, meta: MetaDataset, learners: Learners | None = None, measures: Measures | None = None
    ) -> None:
        self.meta = meta
        self.learners = None if learners is None else _by_name(learners)
        if self.learners is not None and (absent := set(meta.scores.columns) - set(self.learners)):
            raise InputError(f"The learners lack {min(absent)!r}, which the meta-dataset scores.")
        self._inputs = choose_inputs(meta, measures)
        self.outputs = self._inputs.plan.names
        """The meta-features that the advice depends on."""
        self._model = GapModel(meta, self.outputs)

    @classmethod
    def build(
        cls,
        datasets: Any,
        target: str | int | None = None,
        *,
        learners: Learners | None = None,
        scoring: Any = None,
        measures: Measures = "curated",
        families: Mapping[Any, str] | None = None,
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

        measures = [measures] if isinstance(measures, str | Measure) else list(measures)
        make_plan(measures)  # A misspelt measure is refused before the long work.
        template = Source(None, None, target, {"task": task, "seed": seed, "max_rows": max_rows})
        task, tables = load_tasks(datasets, template, families or {})
        panel = learner_panel(task, seed=seed)
        learners = _by_name(list(panel) if learners is None else learners)
        if unknown := [n for n, own in learners.items() if own is None and n not in panel]:
            raise unknown_name(f"{task} learner", unknown[0], panel)
        check_enough(len(learners), len({table.family or table.name for table in tables}))
        scored = {name: panel[name] if own is None else own for name, own in learners.items()}
        meta = score_tasks(
            tables, task, learners=scored, scoring=scoring, options=options, seed=seed
        )
        meta = add_values(
            meta, tables, measures=[*measures, *SIZES], summaries="curated", options=options
        )
        return cls(meta, learners, measures)

    def recommend(
        self,
        X: Any,
        y: Any = None,
        *,
        task: Task | None = None,
        types: Mapping[Any, ColumnType] | None = None,
        level: float = DEFAULT_LEVEL,
        seed: int = 0,
    ) -> pd.DataFrame:
        """As `metafeatures.recommend`, from this meta-dataset."""
        data = as_dataset(X, y, task=task, types=types, seed=seed)
        return self.add_pipelines(self.rank(data, level), types, data.seed)

    def rank(self, data: Dataset, level: float = DEFAULT_LEVEL) -> pd.DataFrame:
        """The advice without its pipelines, which needs neither the learners nor scikit-learn."""
        require_target(data)
        if data.task != self.meta.task:
            raise InputError(
                f"The table is for {data.task}, but this advice is for {self.meta.task}. "
                "Set the task if its target was misread."
            )
        sample = sample_like(self.meta, data)
        values = extract_planned(self._inputs.plan, sample)
        placement = self._model.space.place(values)
        ranking = self._model.forecast(placement.position, level)
        effects = self._model.effects(placement.position, ranking.index[0])
        notes = [*data.notes, *self._inputs.notes]
        if sample.encoding != data.encoding:
            notes.append(f"Measured with at most {sample.encoding.max_levels} levels a column.")
        if sample.n_rows < data.n_rows:
            notes.append(
                f"This is advice for {sample.n_rows:,} of the {data.n_rows:,} rows, as no known "
                "table is larger. More rows tend to favour flexible learners, and the intervals "
                "do not allow for that."
            )
        if unlike := differences(self.meta, data, placement):
            notes.append(
                f"This table is unlike any of the {len(self.meta.tasks):,} known ones: "
                f"{'; '.join(unlike)}. Cross-validate the learners, and do not rely on the gaps."
            )
        ranking.attrs = {
            "table": describe(data),
            "metric": self.meta.metric,
            "level": level,
            "similar": similar_tasks(self.meta, placement),
            "measures": telling_outputs(effects, values, placement),
            "unlike_any": bool(unlike),
            "notes": notes,
        }
        return ranking

    def add_pipelines(
        self, ranking: pd.DataFrame, types: Mapping[Any, ColumnType] | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """The result of `rank` with the column `estimator`."""
        from metafeatures.learners import make_learner, with_preprocessing

        if self.learners is None:
            raise InputError(
                "A meta-dataset holds only the names of its learners. To get pipelines, give the "
                f"advisor learners={{name: estimator}} for: {', '.join(self.meta.scores.columns)}."
            )
        pipelines = np.empty(len(ranking), object)  # pandas would unpack a list of pipelines.
        for row, name in enumerate(ranking.index):
            if (own := self.learners[name]) is None:
                pipeline = make_learner(name, self.meta.task, seed=seed)
            else:
                pipeline = with_preprocessing(own)
            pipelines[row] = pipeline.set_params(preprocessing__types__types=types)
        return ranking.assign(estimator=pipelines)

    def evaluate(self, seed: int = 0) -> pd.DataFrame:
        """The regret of trying the first one or three learners, on families held out in turn.

        `fixed_regret` is that of the best fixed choice, also made without them. `closed` is the
        share of it that advice saves, and `low` and `high` are its 95% interval.
        """
        return summarise(cross_validate(self.meta, self.outputs, seed), seed)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write CSV and JSON files. Of learners and measures, only the names are kept."""
        check_destination(Path(folder))
        of_panel = self.learners is not None and all(x is None for x in self.learners.values())
        about = {"format": FORMAT_VERSION, "panel": of_panel, "outputs": self.outputs}
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, _ABOUT).write_text(json.dumps(about, indent=1) + "\n", "utf-8")
        self.meta.save(folder)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        learners: Learners | None = None,
        measures: Iterable[Measure] = (),
    ) -> Self:
        """Read what `save` or `MetaDataset.save` wrote. Pass your own learners and measures."""
        meta, own = MetaDataset.load(folder), {measure.name: measure for measure in measures}
        outputs, of_panel = list(meta.values.columns), False
        if (path := Path(folder, _ABOUT)).exists():
            try:
                about = json.loads(path.read_bytes())
                require_format(about["format"], FORMAT_VERSION)
                outputs, of_panel = about["outputs"], about["panel"]
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(f"Cannot read {path}: {error}.") from error
        names = [output.partition(".")[0] for output in outputs]
        if absent := set(names) - own.keys() - measure_entries().keys():
            raise InputError(
                f"The measure {min(absent)!r} is not in the catalogue. "
                "Pass its function to Advisor.load under measures."
            )
        request = [own.get(name, output) for name, output in zip(names, outputs, strict=True)]
        if learners is None and of_panel:
            learners = list(meta.scores.columns)
        return cls(meta, learners, request)


def check_destination(folder: Path) -> None:
    """Refuse a place where saving could overwrite anything but an earlier advisor."""
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not (is_free or (folder / _ABOUT).exists()):
        raise InputError(f"{folder} holds something else. Save to a new or empty folder.")


def _by_name(learners: Learners) -> dict[str, Any]:
    """Name to estimator, where None stands for the panel's learner of that name."""
    names = learners.split(",") if isinstance(learners, str) else list(learners)
    if not all(isinstance(name, str) for name in names):
        raise InputError("Give learners as {name: estimator}, or as a list of the panel's names.")
    return dict(learners) if isinstance(learners, Mapping) else dict.fromkeys(names)
