"""The encoders. Fitting one to a column gives a codebook: a row of numbers for each level."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

from metafeatures.arrays import Integers, Matrix, Vector

MAX_ONE_HOT_WIDTH = 100
_CROSS_FITS = 5


@dataclass(frozen=True, eq=False)
class Codebook:
    """``numbers`` has a row for each of ``levels``, then one for any level not seen in training."""

    levels: "pd.Index[Any]"
    numbers: Matrix
    suffixes: list[str]

    def encode(self, column: Any) -> Matrix:
        return self.numbers[self.levels.get_indexer(column)]


def fit_codebook(
    encoder: str, column: Any, y: Any, *, task: str = "classification", seed: int = 0
) -> tuple[Codebook, Matrix]:
    """The codebook for new rows of a column without gaps, and the encoding of the training rows.

    The two differ for the encoders that keep a row's own target out of its encoding. Whatever is
    not 0 or 1 is standardised, like the numeric columns beside it.

    >>> codebook, _ = fit_codebook("one_hot", pd.Series(["a", "a", "b", "b"]), None)
    >>> codebook.suffixes, codebook.encode(["b", "new"]).tolist()
    (['a', 'b'], [[0.0, 1.0], [0.0, 0.0]])
    """
    codes, found = pd.factorize(column, sort=True)
    levels = pd.Index(np.asarray(found), dtype=object)
    with config_context(transform_output="default"):
        if encoder in _UNSUPERVISED:
            numbers, suffixes = _UNSUPERVISED[encoder](codes, levels)
            training = numbers[codes]
        else:
            targets = _target_columns(np.asarray(y), task)
            shuffled = np.random.default_rng(seed).permutation(len(codes))
            blocks = [_SUPERVISED[encoder](codes[shuffled], t[shuffled]) for t in targets.values()]
            numbers = np.column_stack([block.by_level for block in blocks])
            training = np.column_stack([block.by_row for block in blocks])[np.argsort(shuffled)]
            suffixes = [f"{encoder}{label}" for label in targets]
        if encoder not in ("one_hot", "binary", "drop"):
            numbers, training = _standardise(numbers, training), _standardise(training, training)
    return Codebook(levels, numbers, suffixes), training


def _target_columns(y: NDArray[Any], task: str) -> dict[str, Vector]:
    """A number, an indicator of the second of two classes, or one for each of more classes."""
    if task == "regression":
        return {"": y.astype(float) - y.astype(float).mean()}
    codes, classes = pd.factorize(y, sort=True)
    if len(classes) <= 2:
        return {"": codes.astype(float)}
    return {f"_{label}": (codes == code).astype(float) for code, label in enumerate(classes)}


def _standardise(numbers: Matrix, training: Matrix) -> Matrix:
    mean, spread = training.mean(axis=0), training.std(axis=0)
    standard: Matrix = (numbers - mean) / np.where(spread > 1e-12 * np.abs(mean), spread, np.inf)
    return standard


def _with_unseen(codes: Integers) -> Integers:
    return np.arange(codes.max() + 2)


def _one_hot(codes: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    encoder = OneHotEncoder(
        handle_unknown="infrequent_if_exist",
        min_frequency=2,
        max_categories=MAX_ONE_HOT_WIDTH,
        sparse_output=False,
    ).fit(codes[:, None])
    rare = encoder.infrequent_categories_[0]
    names = [*levels] if rare is None else [*levels.delete(rare), "<rare>"]
    return encoder.transform(_with_unseen(codes)[:, None]), list(map(str, names))


def _ordinal(codes: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    positions = encoder.fit(codes[:, None]).transform(_with_unseen(codes)[:, None])
    return np.nan_to_num(positions, nan=codes.mean()), ["ordinal"]


def _binary(codes: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    bits = _bits(len(levels))
    return bits, [f"bit{place}" for place in range(bits.shape[1])]


@lru_cache(maxsize=32)
def _bits(n_levels: int) -> Matrix:
    codes = np.arange(n_levels)
    encoder = _category_encoder("BinaryEncoder").fit(_frame(codes))
    bits: Matrix = encoder.transform(_frame(_with_unseen(codes))).to_numpy(float)
    return bits


def _frequency(codes: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    encoder = _category_encoder("CountEncoder").fit(_frame(codes))
    return encoder.transform(_frame(_with_unseen(codes))).to_numpy(float), ["frequency"]


def _drop(codes: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    return np.empty((len(levels) + 1, 0)), []


class _Encoded(NamedTuple):
    by_level: Vector
    by_row: Vector


def _level_means(codes: Integers, target: Vector, wanted: Integers) -> Vector:
    encoder = TargetEncoder(target_type="continuous").fit(codes[:, None], target)
    means: Vector = encoder.transform(wanted[:, None])[:, 0]
    return means


def _weights_of_evidence(codes: Integers, target: Vector, wanted: Integers) -> Vector:
    encoder = _category_encoder("WOEEncoder").fit(_frame(codes), target)
    weights: Vector = encoder.transform(_frame(wanted)).to_numpy(float)[:, 0]
    return weights


def _cross_fitted(
    statistic: Callable[[Integers, Vector, Integers], Vector], codes: Integers, target: Vector
) -> _Encoded:
    """Encode each fold's rows from the other folds, and new rows from all.

    Each fold has its own copy of the levels, so one fit serves them all. They also share one
    prior: a prior for each fold would tell a tree which fold, and so which targets, a row is from.
    """
    levels = _with_unseen(codes)
    fold = np.argsort(np.argsort(target, kind="stable")) % _CROSS_FITS
    copy, row = np.nonzero(np.arange(_CROSS_FITS + 1)[:, None] != fold)
    wanted = np.arange((_CROSS_FITS + 1) * len(levels))
    copies = statistic(copy * len(levels) + codes[row], target[row], wanted)
    copies = copies.reshape(-1, len(levels))
    return _Encoded(copies[-1], copies[fold, codes])


def _in_sample_target(codes: Integers, target: Vector) -> _Encoded:
    means = _level_means(codes, target, _with_unseen(codes))
    return _Encoded(means, means[codes])


def _catboost(codes: Integers, target: Vector) -> _Encoded:
    encoder = _category_encoder("CatBoostEncoder")
    from_earlier_rows = encoder.fit_transform(_frame(codes), target).to_numpy(float)
    means = encoder.transform(_frame(_with_unseen(codes))).to_numpy(float)
    return _Encoded(means[:, 0], from_earlier_rows[:, 0])


def _category_encoder(name: str) -> Any:
    library = import_module("category_encoders")  # It imports statsmodels, which takes a second.
    return getattr(library, name)(cols=["level"])


def _frame(codes: Integers) -> pd.DataFrame:
    return pd.DataFrame({"level": codes})


_UNSUPERVISED = {
    "one_hot": _one_hot,
    "binary": _binary,
    "ordinal": _ordinal,
    "frequency": _frequency,
    "drop": _drop,
}
_SUPERVISED: dict[str, Callable[[Integers, Vector], _Encoded]] = {
    "target": lambda codes, target: _cross_fitted(_level_means, codes, target),
    "woe": lambda codes, target: _cross_fitted(_weights_of_evidence, codes, target),
    "catboost": _catboost,
    "in_sample_target": _in_sample_target,
}
