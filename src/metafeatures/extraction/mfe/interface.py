"""The `MFE` class."""

import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from metafeatures.catalogue import Contribution, load_measure
from metafeatures.catalogue.standard import PYMFE_GROUPS
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.extraction.engine import Results, run_plan
from metafeatures.extraction.intervals import basic_intervals, check_bootstrap
from metafeatures.extraction.mfe import names, output
from metafeatures.extraction.mfe.data import pymfe_dataset
from metafeatures.extraction.mfe.names import Names
from metafeatures.extraction.plan import RANKED, RELATIVE, Plan, make_plan

SCORES = ("accuracy", "balanced-accuracy", "f1", "kappa", "auc")
BOOTSTRAP_SEED = 1234
# pymfe never samples the columns of a very wide table, and leaves ties to NumPy's default sort.
AS_PYMFE: dict[str, dict[str, Any]] = {
    **{name: {"max_attr_num": None} for name in ("cor", "cov", "nr_cor_attr")},
    **{name: {"stable_ties": False} for name in ("elite_nn", "worst_node")},
    "two_itemset": {"max_items": None},
}


class MFE:
    """pymfe's extractor: its arguments, output names, order and numbers.

    Rows keep the caller's order and are never sampled. `docs/pymfe.md` lists each difference.

    Parameters
    ----------
    groups, features, summary
        The groups of measures, the measures to keep from them, and what reduces a vector.
    measure_time
        `total`, `avg`, `total_summ` or `avg_summ`, to get each output's seconds too.
    wildcard
        The word that stands for every group, measure or summary.
    score, num_cv_folds, shuffle_cv_folds, lm_sample_frac
        How the landmarks are scored: the metric, the number of folds, whether rows are shuffled
        first, and the share of the rows to use, from 0.5 to 1.
    hypparam_model_dt
        Settings of the decision tree that the model-based measures describe.
    suppress_warnings
        Say nothing of a feature that is not in the chosen groups.
    random_state
        The seed. None means 0.

    Examples
    --------
    >>> mfe = MFE(groups="general", features=["nr_inst", "freq_class"], summary="max")
    >>> mfe.fit([[1], [2], [3], [4]], [0, 0, 0, 1]).extract()
    (['freq_class.max', 'nr_inst'], [0.75, 4.0])
    """

    def __init__(
        self,
        groups: Names = "default",
        features: Names = "all",
        summary: Names | None = ("mean", "sd"),
        measure_time: str | None = None,
        wildcard: str = "all",
        score: str = "accuracy",
        num_cv_folds: int = 10,
        shuffle_cv_folds: bool = False,
        lm_sample_frac: float = 1.0,
        hypparam_model_dt: Mapping[str, Any] | None = None,
        suppress_warnings: bool = False,
        random_state: int | None = None,
    ) -> None:
        self._asked = names.choose("group", names.expand_default(groups), names.GROUPS, wildcard)
        wanted = names.lower_case(features)
        if not (self._asked and wanted):
            raise InputError("Choose at least one group and one feature.")
        if not 0.5 <= lm_sample_frac <= 1:
            raise InputError(f"lm_sample_frac must be from 0.5 to 1, not {lm_sample_frac}.")
        if not (random_state is None or isinstance(random_state, Integral)):
            raise InputError(f"random_state must be None or an integer, not {random_state!r}.")

        ranks_only = RELATIVE in self._asked and "landmarking" not in self._asked
        self.groups = (*self._asked, "landmarking") if ranks_only else self._asked
        self.features = names.members(self.groups)
        if wildcard.lower() not in wanted:
            for name in wanted:
                if name not in self.features and not suppress_warnings:
                    warnings.warn(f"Feature {name!r} is not in the chosen groups.", stacklevel=2)
            self.features = tuple(name for name in self.features if name in wanted)
        self.summary = names.choose("summary", summary, names.SUMMARIES, wildcard)
        self.timeopt = measure_time and names.choose_one("timing", measure_time, output.TIMINGS)
        self.random_state = random_state
        self.X: Any = None
        self.y: Any = None
        self.time_precomp = self.time_extract = self.time_total = -1.0
        self._settings = {
            "score": names.choose_one("score", score, SCORES),
            "num_cv_folds": num_cv_folds,
            "shuffle_cv_folds": shuffle_cv_folds,
            "lm_sample_frac": lm_sample_frac,
            "tree_params": hypparam_model_dt,
        }
        self._fit_arguments: dict[str, Any] = {}
        self._shared_arguments: dict[str, Any] = {}
        self._data: Dataset | None = None

    def fit(
        self,
        X: Any,
        y: Any = None,
        transform_num: bool = True,
        transform_cat: str | None = "gray",
        rescale: str | None = None,
        rescale_args: Mapping[str, Any] | None = None,
        cat_cols: str | Iterable[Any] | None = "auto",
        check_bool: bool = False,
        precomp_groups: Names | None = "all",
        wildcard: str = "all",
        suppress_warnings: bool = False,
        verbose: int = 0,
        **kwargs: Any,
    ) -> Self:
        """Take a dataset. `kwargs` reach every measure that has a hyperparameter of that name.

        Shared work is done when a measure first needs it, so `precomp_groups` changes nothing.
        """
        started = time.perf_counter()
        arguments: dict[str, Any] = {
            "transform_num": transform_num,
            "transform_cat": transform_cat,
            "rescale": rescale,
            "rescale_args": rescale_args,
            "cat_cols": cat_cols,
            "check_bool": check_bool,
        }
        self._data = pymfe_dataset(X, y, self.random_state or 0, **arguments)
        self._fit_arguments, self._shared_arguments = arguments, kwargs
        self.X = np.array(X, object) if isinstance(X, list) else X
        self.y = None if y is None else np.ravel(y)
        self.time_precomp = time.perf_counter() - started
        return self

    def extract(
        self,
        verbose: int = 0,
        enable_parallel: bool = False,
        suppress_warnings: bool = False,
        out_type: type = tuple,
        **kwargs: Mapping[str, Any],
    ) -> Any:
        """Return `(names, values[, times])`. `kwargs` map a measure or summary to its arguments."""
        data = self._fitted()
        plan = self._plan(self.features, data.task != "unsupervised", kwargs, suppress_warnings)
        return output.as_type(self._run(plan, data, suppress_warnings), out_type)

    def extract_metafeature_names(self, supervised: bool = True) -> tuple[str, ...]:
        """The sorted output names, without computing. `supervised` matters only before `fit`."""
        if self._data is not None:
            supervised = self._data.task != "unsupervised"
        return tuple(self._plan(self.features, supervised, {}, quiet=True).names)

    def extract_from_model(
        self,
        model: Any,
        arguments_fit: Mapping[str, Any] | None = None,
        arguments_extract: Mapping[str, Any] | None = None,
        verbose: int = 0,
    ) -> Any:
        """The chosen model-based measures of a fitted `DecisionTreeClassifier`."""
        from sklearn.tree import DecisionTreeClassifier

        from metafeatures.extraction.trees import tree_dataset

        if "model-based" not in self.groups:
            raise InputError('extract_from_model needs the group "model-based".')
        if type(model) is not DecisionTreeClassifier:
            raise TypeError(f"The model must be a DecisionTreeClassifier, not {type(model)}.")
        if not hasattr(model, "tree_"):
            raise RuntimeError("The model is not fitted.")
        out_type, quiet, arguments = _split(arguments_extract)
        features = [name for name in self.features if name in PYMFE_GROUPS["model-based"]]
        plan = self._plan(features, True, arguments, quiet)
        for step in plan.steps.values():
            step.arguments.pop("tree_params", None)
        return output.as_type(self._run(plan, tree_dataset(model), quiet), out_type)

    def extract_with_confidence(
        self,
        sample_num: int = 128,
        confidence: float | Sequence[float] = 0.95,
        arguments_fit: Mapping[str, Any] | None = None,
        arguments_extract: Mapping[str, Any] | None = None,
        verbose: int = 0,
    ) -> Any:
        """Return `(names, values[, times], intervals)`, by the basic bootstrap."""
        self._fitted()
        given = dict(arguments_fit or {})
        views = {name: given.pop(name, value) for name, value in self._fit_arguments.items()}
        data = pymfe_dataset(self.X, self.y, self.random_state or BOOTSTRAP_SEED, **views)
        out_type, quiet, arguments = _split(arguments_extract)
        plan = self._plan(self.features, self.y is not None, arguments, quiet, given)
        levels = np.atleast_1d(confidence).tolist()
        check_bootstrap(plan, sample_num, levels)

        columns = self._run(plan, data, quiet)
        seeds = tqdm(np.arange(sample_num) + (self.random_state or 0), disable=not verbose)
        draws = (np.random.RandomState(s).randint(data.n_rows, size=data.n_rows) for s in seeds)
        estimates = np.array(columns["mtf_vals"])
        columns["confidence"] = basic_intervals(plan, data, estimates, draws, levels)
        return output.as_type(columns, dict if out_type is dict else tuple)

    @classmethod
    def valid_groups(cls) -> tuple[str, ...]:
        """The names of the groups."""
        return names.GROUPS

    @classmethod
    def valid_summary(cls) -> tuple[str, ...]:
        """The names of the summaries."""
        return names.SUMMARIES

    @classmethod
    def valid_metafeatures(cls, groups: Names | None = None) -> tuple[str, ...]:
        """The names of the measures in these groups, or in all."""
        return names.members(names.GROUPS if groups is None else names.expand_default(groups))

    @classmethod
    def parse_by_group(
        cls, groups: Names, extracted_results: Sequence[Sequence[Any]]
    ) -> tuple[list[Any], ...]:
        """Keep the part of a result that belongs to these groups."""
        wanted = names.members(names.lower_case(groups))
        kept = [i for i, name in enumerate(extracted_results[0]) if name.split(".")[0] in wanted]
        return tuple([column[i] for i in kept] for column in extracted_results)

    @classmethod
    def metafeature_description(
        cls,
        groups: Names | None = None,
        sort_by_group: bool = False,
        sort_by_mtf: bool = False,
        print_table: bool = True,
        include_references: bool = False,
    ) -> tuple[list[list[str]], str] | None:
        """Print a table of the measures, or return `(rows, text)`."""
        chosen = list(cls.valid_metafeatures(groups))
        if sort_by_mtf:
            chosen.sort()
        if sort_by_group:
            chosen.sort(key=names.GROUP_OF.__getitem__)
        rows, text = output.description(chosen, include_references)
        if not print_table:
            return rows, text
        print(text)
        return None

    def _fitted(self) -> Dataset:
        if self._data is None:
            raise TypeError("Call fit before extracting.")
        return self._data

    def _plan(
        self,
        features: Iterable[str],
        supervised: bool,
        arguments: Mapping[str, Mapping[str, Any]],
        quiet: bool,
        shared: Mapping[str, Any] | None = None,
    ) -> Plan:
        measures = [
            each
            for each in map(load_measure, features)
            if supervised or "unsupervised" in each.tasks
        ]
        summaries = [names.paired_summary(name) for name in self.summary]
        request = [each.name for each in measures]
        if RELATIVE in self._asked and summaries:
            ranked = [name for name in request if name in RANKED]
            if "landmarking" not in self._asked:
                request = [name for name in request if name not in RANKED]
            request += [f"{name}.{RELATIVE}" for name in ranked]
        if not request:
            return Plan()

        summary_params = {each.name: _own(each, arguments, quiet) for each in summaries}
        plan = make_plan(request, summaries, summary_params=summary_params)
        plan.names.sort()
        common = self._settings | self._shared_arguments | dict(shared or {})
        for measure, taken, _ in plan.steps.values():
            taken.update({key: common[key] for key in measure.hyperparameters.keys() & common})
            taken.update(AS_PYMFE.get(measure.name, {}) | _own(measure, arguments, quiet))
        return plan

    def _run(self, plan: Plan, data: Dataset, quiet: bool) -> dict[str, Any]:
        started = time.perf_counter()
        results = run_plan(plan, data, labelled=False, progress=True)
        if isinstance(by_row := results.values.get("n2"), np.ndarray):  # pymfe lists it by class.
            results.values["n2"] = by_row[np.argsort(data.target, kind="stable")]
        self.time_extract = time.perf_counter() - started
        self.time_total = max(self.time_precomp, 0) + self.time_extract
        if not quiet:
            _warn_undefined(plan, results)
        return output.as_columns(plan.names, results, self.timeopt)


def _own(
    taker: Contribution, arguments: Mapping[str, Mapping[str, Any]], quiet: bool
) -> dict[str, Any]:
    given = arguments.get(taker.name, {})
    for key in () if quiet else given.keys() - taker.hyperparameters.keys():
        warnings.warn(f"{taker.name} has no argument {key!r}.", stacklevel=4)
    return {key: value for key, value in given.items() if key in taker.hyperparameters}


def _split(arguments_extract: Mapping[str, Any] | None) -> tuple[type, bool, dict[str, Any]]:
    arguments = dict(arguments_extract or {})
    return arguments.pop("out_type", tuple), arguments.pop("suppress_warnings", False), arguments


def _warn_undefined(plan: Plan, results: Results) -> None:
    reasons = {
        name.split(".")[0]: results.reasons[name] for name in plan.names if name in results.reasons
    }
    for measure, reason in reasons.items():
        warnings.warn(f"{measure} gives NaN: {reason}.", RuntimeWarning, stacklevel=4)
