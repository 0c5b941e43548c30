"""Meta-features of single rows."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.model_selection import check_cv
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset.copies import copy_groups
from metafeatures.dataset.labelled import Labelled
from metafeatures.errors import InputError, unknown_name
from metafeatures.learners import make_preprocessor
from metafeatures.learners.estimator import RawTableEstimator, as_table
from metafeatures.learners.folds import make_splits
from metafeatures.learners.training import read_training
from metafeatures.metabags.bag import Described
from metafeatures.metabags.checks import check_amount, check_counts
from metafeatures.metabags.experts import default_experts, named_experts
from metafeatures.metabags.landmarkers import LANDMARKERS
from metafeatures.metabags.panel import MetaFeature, Panel, Shifts
from metafeatures.metabags.rowwise import blocks

MIN_ROWS = 5
_BLOCK_CELLS = 2**21


class RowMetaFeatures(TransformerMixin, RawTableEstimator):  # type: ignore[misc]
    """Describes each row of a raw table by its columns, and by how models behave around it.

    `fit_transform` describes each row by models that never saw it, so it differs from `fit` then
    `transform`: use it on training rows, as a `Pipeline` does.

    Parameters
    ----------
    experts
        scikit-learn regressors: a list, a list of (name, regressor), or a dict. They are given the
        output of `make_preprocessor`. By default, `default_experts`.
    landmarkers
        Any of `lasso`, `cart`, `mars` and `neighbour`.
    n_copies, noise
        How many noisy copies of a row are predicted, and the noise in standard deviations.
    perturb_experts
        Whether the experts predict the copies too, or only the landmarkers, which are far quicker.
    cv
        A number of shuffled folds, or a splitter or list of splits that holds each row out once.
    n_jobs
        Threads, as in scikit-learn. Results do not depend on it.
    seed
        For the folds, the noise, and any expert whose `random_state` is None.

    Attributes
    ----------
    columns_ : DataFrame
        For each output, its `kind` (`base`, `performance` or `local`) and its `model`.
    experts_ : dict
        The experts by name, fitted to all rows.
    """

    def __init__(
        self,
        experts: Any = None,
        *,
        landmarkers: Sequence[str] = tuple(LANDMARKERS),
        n_copies: int = 16,
        noise: float = 0.1,
        perturb_experts: bool = True,
        cv: Any = 5,
        n_jobs: int | None = None,
        seed: int = 0,
    ) -> None:
        self.experts = experts
        self.landmarkers = landmarkers
        self.n_copies = n_copies
        self.noise = noise
        self.perturb_experts = perturb_experts
        self.cv = cv
        self.n_jobs = n_jobs
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(X, y, out_of_fold=False)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        return self.fit_describe(X, y).features

    def transform(self, X: Any) -> Matrix:
        return np.concatenate([part.features for part in self.describe(X)])

    def fit_describe(self, X: Any, y: Any) -> Described:
        """`fit_transform`, with the experts' out-of-fold predictions."""
        folds, parts = zip(*self._fit(X, y, out_of_fold=True), strict=True)
        order = np.argsort(np.concatenate(folds))
        return Described(*(whole[order] for whole in _joined(parts)))

    def describe(self, X: Any) -> Iterator[Described]:
        """`transform`, with the experts' predictions, a block of rows at a time."""
        check_is_fitted(self)
        matrix = np.asarray(self.preprocessor_.transform(as_table(X)), float, order="C")
        describe = delayed(self._describe)
        threads = Parallel(self.n_jobs, require="sharedmem", return_as="generator")
        yield from threads(describe(self.panel_, matrix[rows]) for rows in self._blocks(matrix))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return self.columns_.index.to_numpy(object)

    @property
    def experts_(self) -> dict[str, Any]:
        return dict(self.panel_.experts)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "columns_")

    def _fit(self, X: Any, y: Any, *, out_of_fold: bool) -> list[tuple[Integers, Described]]:
        self.__dict__.pop("columns_", None)  # A refit that fails must not leave a mix of two fits.
        check_counts(self, n_copies=0, seed=0)
        check_amount("noise", self.noise)
        labelled = read_training(X, y, "regression")
        frame, target = labelled.frame, labelled.y
        if out_of_fold and (n_unlabelled := len(as_table(X)) - len(target)):
            raise InputError(f"{n_unlabelled:,} rows have no target. Leave them out.")
        if len(target) < MIN_ROWS:
            raise InputError(f"MetaBags needs {MIN_ROWS} rows or more; n_samples={len(target)}.")
        experts = self._checked_experts(len(target))
        folds = self._folds(labelled) if out_of_fold else []
        # Fitted once, so that a column means the same in every fold. It never sees the target.
        self.preprocessor_ = make_preprocessor()
        matrix = np.asarray(self.preprocessor_.fit_transform(frame), float, order="C")
        shifts = self._draw_shifts(matrix)
        self.shifts_ = Shifts(shifts if self.perturb_experts else shifts[:1], shifts)

        def panel(rows: Integers | slice) -> Panel:
            return Panel(experts, self.landmarkers, matrix[rows], target[rows], self.seed)

        def hold_out(training: Integers, held_out: Integers) -> tuple[Integers, Described]:
            fitted, rest = panel(training), matrix[held_out]
            return held_out, _joined([self._describe(fitted, rest[r]) for r in self._blocks(rest)])

        jobs = [delayed(panel)(slice(None)), *(delayed(hold_out)(*fold) for fold in folds)]
        self.panel_, *described = Parallel(self.n_jobs, require="sharedmem")(jobs)
        base = [MetaFeature(name, "base") for name in self.preprocessor_.get_feature_names_out()]
        derived, _ = self.panel_.describe(matrix[:1], self.shifts_)
        self.columns_ = pd.DataFrame([*base, *derived]).set_index("name")
        return list(described)

    def _checked_experts(self, n_rows: int) -> dict[str, Any]:
        if not isinstance(self.landmarkers, list | tuple):
            raise InputError(f"landmarkers must be a list of names, not {self.landmarkers!r}.")
        given = default_experts(n_rows, seed=self.seed) if self.experts is None else self.experts
        experts = named_experts(given, self.seed)
        for name in self.landmarkers:
            if name not in LANDMARKERS:
                raise unknown_name("landmarker", name, LANDMARKERS)
        return experts

    def _folds(self, labelled: Labelled) -> list[tuple[Integers, Integers]]:
        splitter, frame, y = self.cv, labelled.frame, labelled.y
        if isinstance(splitter, int | np.integer):
            check_counts(self, cv=2)
            copies = copy_groups(labelled.table, y)
            return make_splits(y, copies, stratified=False, n_splits=int(splitter), seed=self.seed)
        folds = list(check_cv(splitter).split(frame, y))
        held_out = np.sort(np.concatenate([[], *(rows for _, rows in folds)]))
        if not np.array_equal(held_out, np.arange(len(y))):
            raise InputError("cv must hold each row out exactly once, as KFold and GroupKFold do.")
        return folds

    def _draw_shifts(self, matrix: Matrix) -> Matrix:
        """One draw serves all rows, so none depends on its batch. Indicators stay as they are."""
        continuous = ((matrix > matrix.min(axis=0)) & (matrix < matrix.max(axis=0))).any(axis=0)
        rng = np.random.default_rng(self.seed)
        draws = rng.normal(0, self.noise, ((self.n_copies + 1) // 2, len(continuous)))
        # Opposite pairs leave the copies centred on the row.
        copies = np.vstack([draws, -draws])[: self.n_copies]
        return np.vstack([np.zeros(len(continuous)), continuous * copies])

    def _blocks(self, matrix: Matrix) -> Iterator[slice]:
        return blocks(len(matrix), self.shifts_.landmarkers.size, _BLOCK_CELLS)

    def _describe(self, panel: Panel, matrix: Matrix) -> Described:
        derived, predictions = panel.describe(matrix, self.shifts_)
        base, columns = matrix.copy(), self.preprocessor_["columns"]
        # Numbers go back to their own units, so that a tree's thresholds can be read.
        if (numbers := base[:, columns.output_indices_["numeric"]]).size:
            numbers[:] = columns.named_transformers_["numeric"][-1].inverse_transform(numbers)
        features = np.ascontiguousarray(np.column_stack([base, *derived.values()]))
        return Described(features, predictions)


def _joined(parts: Sequence[Described]) -> Described:
    return Described(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
