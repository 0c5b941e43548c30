"""The contract that a feature keeps, a named property at a time. These run in a child process.

A check's docstring is the remedy to suggest if the feature raises an exception in it.
"""

import pickle
import time
from copy import deepcopy

import numpy as np
import pandas as pd
from sklearn.base import clone

from metafeatures.arrays import Integers
from metafeatures.features import FeaturePipeline, as_feature
from metafeatures.features import is_feature as is_a_feature
from metafeatures.features.steps import build, names_in, select
from metafeatures.selection.baseline import added_value
from metafeatures.selection.blocks import normal_scores

from ..checks.runner import Failed
from ..checks.source import Source
from .package import NoBalletError, features_in
from .under_test import INCOMPLETE_ROWS, FeatureUnderTest, difference
from .unseen import with_unseen_value

MAX_COLUMNS = 250
SINGLE_ROWS = [slice(row, row + 1) for row in range(INCOMPLETE_ROWS + 3)]
SEED_IT = "Seed every random generator, and keep no state between calls."
LEARN_IN_FIT = (
    "Learn statistics in a transformer's fit, as SimpleImputer and GroupStatistic do. A function "
    "must look at one row at a time, and not at its position."
)


def importable(case: FeatureUnderTest) -> str:
    """Mend it so that the module can be imported."""
    if isinstance(case.contribution, Source):
        try:
            case.found = features_in(case.contribution)
        except NoBalletError as error:
            raise Failed(error.seen, error.remedy, fatal=True) from error
    elif is_a_feature(case.contribution):
        case.found = {"feature": case.contribution}
    return "It loads."


def is_feature(case: FeatureUnderTest) -> str:
    """Define exactly one, as in `feature = Feature("column", transformer)`."""
    if len(case.found) != 1:
        found = f"the features {', '.join(case.found)}" if case.found else "no Feature"
        raise Failed(f"It defines {found}.", str(is_feature.__doc__), fatal=True)
    case.feature = as_feature(*case.found.values())
    return "It is one Feature."


def input_columns(case: FeatureUnderTest) -> str:
    """Name one of the table's columns, or give a list of them."""
    columns = case.feature.columns(case.head)
    if case.target in names_in(columns):
        remedy = "Leave it out. A transformer gets the target as `y` in fit, and only there."
        seen = f"Its input holds the target, {case.target!r}."
        raise Failed(seen, remedy, fatal=True, check="target_leakage")
    select(case.head, columns)
    case.feature = clone(case.feature).set_params(input=columns)
    return f"It reads {len(names_in(columns))} of the table's columns."


def transformer_interface(case: FeatureUnderTest) -> str:
    """Mend the transformer. A class's __init__ must store its arguments under their own names."""
    build(case.feature.transformer)
    return "Each step is a function, or has fit and transform."


def fits(case: FeatureUnderTest) -> str:
    """Mend the transformer. A function gets a Series for one name, and a DataFrame for a list."""
    return f"It fits, and gives {len(case.fitted.get_feature_names_out()):,} column(s)."


def fits_one_row(case: FeatureUnderTest) -> str:
    """Handle a single row, or refuse it with a ValueError."""
    X, y = case.training
    try:
        clone(case.feature).fit(X.iloc[:1], y.iloc[:1])
    except ValueError:
        return "It refuses a single row with a ValueError, as scikit-learn allows."
    return "It fits on a single row."


def transforms(case: FeatureUnderTest) -> str:
    """Mend the transformer's transform method."""
    return f"It transforms its {len(case.fitted.transform(case.training[0])):,} training rows."


def transforms_unseen_rows(case: FeatureUnderTest) -> str:
    """Handle values that fitting did not see, as OneHotEncoder(handle_unknown="ignore") does."""
    return f"It transforms {len(case.values) - len(case.training[0]):,} rows that it has not seen."


def transforms_unseen_levels(case: FeatureUnderTest) -> str:
    """Give a new level a value, as OneHotEncoder(handle_unknown="ignore") does."""
    remedy, n_tried = str(transforms_unseen_levels.__doc__), 0
    sound = case.rows[np.isfinite(case.values.to_numpy()).all(axis=1)].tail(3)
    for name, column in case.problem.X.items():
        if sound.empty or (rows := with_unseen_value(sound, column)) is None:
            continue
        where = f"With the new value {rows[name].tolist()[0]!r:.40} in {name!r}"
        try:
            values = case.fitted.transform(rows)
        except Exception as error:
            raise Failed(f"{where}, it raised {type(error).__name__}: {error}", remedy) from error
        # A number that we make up may contradict the row's other cells.
        if column.dtype.kind == "O" and not np.isfinite(values.to_numpy()).all():
            raise Failed(f"{where}, it has no finite value.", remedy)
        n_tried += 1
    return f"It takes a value that the table lacks, in each of {n_tried:,} column(s)."


def fit_transforms(case: FeatureUnderTest) -> str:
    """Make fit_transform work on the whole table."""
    started = time.process_time()
    n_rows = len(case.crossfit.in_sample)
    case.seconds = time.process_time() - started
    return f"It fits and transforms all {n_rows:,} rows."


def keeps_row_count(case: FeatureUnderTest) -> str:
    """Return a row for each row, also where rows repeat."""
    case.fitted.transform(case.rows.iloc[[0, 1, 1, 0]])
    return "It gives a row for each row, repeated ones too."


def numeric_output(case: FeatureUnderTest) -> str:
    width = case.crossfit.in_sample.shape[1]
    if not 0 < width <= MAX_COLUMNS:
        raise Failed(
            f"It gives {width:,} columns; a feature has 1 to {MAX_COLUMNS}.",
            "Pool rare levels. For a target of whole numbers, TargetEncoder needs target_type="
            '"continuous".',
            fatal=True,
        )
    return "It gives numbers."


def no_missing_values(case: FeatureUnderTest) -> str:
    _require_none(case, np.isnan, "missing", "Fill the missing cells, as with SimpleImputer().")
    return "No value is missing."


def no_infinite_values(case: FeatureUnderTest) -> str:
    _require_none(case, np.isinf, "infinite", "Look for a division by zero, or a log of zero.")
    return "No value is infinite."


def deterministic(case: FeatureUnderTest) -> str:
    """Keep no state between calls."""
    X, y = case.training
    first, second = (clone(case.feature).fit_transform(X, y) for _ in range(2))
    again = clone(case.feature).fit(X, y).transform(case.rows)
    if seen := difference(first, second, first) or difference(case.values, again, again):
        # Once values vary, later comparisons would fail too, and blame the wrong cause.
        raise Failed(f"Two runs gave {seen}.", SEED_IT, fatal=True)
    return "A repeat gives the same values."


def builds_pipeline(case: FeatureUnderTest) -> str:
    """Make it survive sklearn.base.clone."""
    pipeline = clone(FeaturePipeline([case.feature])).fit(*case.training)
    _require_same(case, pipeline.transform(case.rows), "Alone and in a pipeline", SEED_IT)
    return "It gives the same values in a FeaturePipeline."


def deep_copies(case: FeatureUnderTest) -> str:
    """Keep no generator, lock or open file in the transformer."""
    values = deepcopy(case.fitted).transform(case.rows)
    _require_same(case, values, "Before and after a copy", "Keep all that fit learns on self.")
    return "A deep copy gives the same values."


def pickles(case: FeatureUnderTest) -> str:
    """Keep no generator, lock or open file in the transformer."""
    values = pickle.loads(pickle.dumps(case.fitted)).transform(case.rows)
    _require_same(case, values, "Before and after pickling", "Keep all that fit learns on self.")
    return "It gives the same values after pickling."


def input_unchanged(case: FeatureUnderTest) -> str:
    """Work on a copy of the input."""
    X, y = case.training
    step, target = build(case.feature.transformer), y.reset_index(drop=True)
    original, *given = (select(X, case.feature.input) for _ in range(3))
    step.fit_transform(given[0], target)
    step.transform(given[1])
    if not all(map(original.equals, given)):
        raise Failed("It changed the columns that it was given.", "Work on a copy of them.")
    if not target.equals(y.reset_index(drop=True)):
        raise Failed("It changed the target that it was given.", "Work on a copy of it.")
    return "It leaves its input as it was."


def transforms_one_row(case: FeatureUnderTest) -> str:
    """Handle a table of one row, whose cells may all be missing."""
    for row in SINGLE_ROWS:
        case.fitted.transform(case.rows.iloc[row])
    return "It transforms a single row."


def rows_independent(case: FeatureUnderTest) -> str:
    """Handle any batch of rows, in any order."""
    for batch in slice(None, None, -1), slice(None, None, 3), *SINGLE_ROWS:
        expected = case.values.iloc[batch]
        values = case.fitted.transform(case.rows.iloc[batch])
        if seen := difference(expected, values, case.values):
            raise Failed(f"In different batches, one row got {seen}.", LEARN_IN_FIT)
    return "A row's values do not depend on the rest of its batch."


def target_leakage(case: FeatureUnderTest) -> str:
    """Make it fit on any sample of rows, with any targets, and transform the other rows."""
    crossfit, problem, rows = case.crossfit, case.problem, case.probe
    if crossfit.uses_target:
        shuffled = problem.target_columns(crossfit.shuffle[rows])
        test = added_value(crossfit.on_shuffled_target.iloc[rows], None, shuffled)
        if test.p_value < 1e-6 and test.explained > 0.05:
            raise Failed(
                f"Fitted on a shuffled target, it explains {test.explained:.0%} of that target in "
                "its training rows. It remembers them, and a model would trust it too much.",
                "Cross-fit in fit_transform, as scikit-learn's TargetEncoder does.",
            )
    values, targets = crossfit.honest.iloc[rows], problem.target_columns(rows)
    if problem.task == "regression":  # By ranks, so that no rescaling hides a copy.
        targets = normal_scores(problem.outcome[rows])
    explained = added_value(values, None, targets).explained
    if explained > 0.9999 or _relabels(values, problem.outcome[rows]):
        remedy = "Use only columns that are known before the target is."
        raise Failed("It reproduces the target exactly.", remedy)
    if crossfit.uses_target:
        return "It uses the target, and is cross-fitted for the test."
    return "It does not use the target."


def _relabels(values: pd.DataFrame, outcome: Integers) -> bool:
    """Whether the rows of `values` and a few classes go together one to one."""
    patterns = np.unique(values.to_numpy(), axis=0, return_inverse=True)[1].ravel()
    n_pairs = len(set(zip(patterns, outcome, strict=True)))
    return len(set(patterns)) == len(set(outcome)) == n_pairs < len(outcome) / 2


def _require_same(case: FeatureUnderTest, values: pd.DataFrame, when: str, remedy: str) -> None:
    if seen := difference(case.values, values, values):
        raise Failed(f"{when} it gave {seen}.", remedy)


def _require_none(case: FeatureUnderTest, is_bad: np.ufunc, what: str, remedy: str) -> None:
    for values in case.crossfit.in_sample, case.values:
        bad = is_bad(values.to_numpy()).any(axis=1)
        if bad.any():
            row = case.problem.X.loc[values.index[bad][:1]].iloc[0].to_dict()
            seen = f"It is {what} in {bad.sum():,} of {len(bad):,} rows, as for {row!r:.200}."
            raise Failed(seen, remedy)


LOADING = (importable, is_feature, input_columns, transformer_interface)
BEHAVIOUR = (
    *(fits, fits_one_row, transforms, transforms_unseen_rows, fit_transforms, keeps_row_count),
    *(numeric_output, no_missing_values, no_infinite_values, deterministic),
    *(transforms_unseen_levels, builds_pipeline),
    *(deep_copies, pickles, input_unchanged, transforms_one_row, rows_independent, target_leakage),
)
