"""The datasets' names: where a table of results keeps them, and how they match across files."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, cast

import pandas as pd

from metafeatures.dataset import as_frame
from metafeatures.errors import InputError, listed, unknown_name
from metafeatures.files import ReadOptions, read_table
from metafeatures.outputs.tables import read_kept

DATASET_HEADINGS = ("dataset", "dataset_name", "dataset_id", "instance_id", "task_id")
ALGORITHM_HEADINGS = (
    *("algorithm", "algorithm_name", "algo", "learner", "model", "method", "solver"),
    *("classifier", "regressor", "estimator", "flow_id"),
)


def by_dataset(table: Any) -> pd.DataFrame:
    """A file or a table, indexed by its datasets' names as text. A name may recur."""
    frame = _read(table) if isinstance(table, str | os.PathLike) else _unindex(table)
    if frame.columns.has_duplicates:
        raise InputError(f"Columns share a name: {listed(repeated(frame.columns))}.")
    if frame.empty:
        raise InputError("A table of results is empty.")
    names = frame.pop(_key(frame))
    if names.isna().any():
        raise InputError(f"{names.isna().sum():,} rows name no dataset under {names.name!r}.")
    return frame.set_axis(pd.Index(names.astype(str), dtype=object, name="task"))


def heading(frame: pd.DataFrame, usual: Sequence[str]) -> str | None:
    """The column with the first of these headings, in any case."""
    columns = {column.strip().lower().replace(" ", "_"): column for column in frame.columns}
    return next((columns[name] for name in usual if name in columns), None)


def match_names(names: Iterable[str], datasets: Collection[str], what: str) -> list[str]:
    """The dataset of the scores that each name stands for. Each must occur exactly once.

    >>> match_names(["tables/b.csv.gz", "tables/a.1.csv"], ["a.1", "b"], "tables")
    ['b', 'a.1']
    """
    names, known = list(names), set(datasets)
    matched = [next((s for s in _spellings(name) if s in known), None) for name in names]
    unscored = [name for name, match in zip(names, matched, strict=True) if match is None]
    faults = {
        "Only in the scores": sorted(known.difference(matched)),
        f"Only in the {what}": unscored,
        f"More than once in the {what}": repeated(filter(None, matched)),
    }
    if found := [f"{fault}: {listed(which)}." for fault, which in faults.items() if which]:
        raise InputError(f"The datasets' names do not match. {' '.join(found)}")
    return [str(match) for match in matched]


def read_families(families: Any, datasets: Collection[str]) -> dict[str, str]:
    """Dataset to family, from a mapping, a Series, or a table or a file of the two."""
    if isinstance(families, str | os.PathLike | pd.DataFrame):
        families = by_dataset(families)
        if families.shape[1] != 1:
            raise InputError("A table of families has two columns: the dataset and its family.")
        families = families.iloc[:, 0]
    if not isinstance(families, Mapping | pd.Series):
        raise InputError("Give families as {dataset: family}, as a Series, or in a file.")
    spelt = {spelling: name for name in datasets for spelling in _spellings(name)}
    spelt |= {name: name for name in datasets}
    found: dict[str, str] = {}
    unknown = []
    for name, family in families.items():
        match = next((spelt[s] for s in _spellings(str(name)) if s in spelt), None)
        if match is None:
            unknown.append(str(name))
        elif pd.notna(family):
            found[match] = str(family)
    if len(unknown) == 1:
        raise unknown_name("table", unknown[0], datasets)
    if unknown:
        raise InputError(f"The families name unknown datasets: {listed(unknown)}.")
    return found


def repeated(names: Iterable[str]) -> list[str]:
    index = pd.Index(list(names), dtype=object)
    return list(index[index.duplicated()].unique())


def is_text(column: "pd.Series[Any]") -> bool:
    """Whether any cell is no number."""
    if column.dtype.kind in "biuf":
        return False
    cells = column.dropna().astype(object)
    return bool(pd.to_numeric(cells, errors="coerce").isna().any())


def _spellings(name: str) -> list[str]:
    """A name itself; then, as a path, without its leading folders and without its endings."""
    parts = PurePath(name).parts
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    return [name, *(tail.rsplit(".", n)[0] for tail in tails for n in range(3))]


def _key(frame: pd.DataFrame) -> str:
    others = frame.columns.drop([heading(frame, ALGORITHM_HEADINGS)], errors="ignore")
    return heading(frame, DATASET_HEADINGS) or str([*others, *frame.columns][0])


def _read(path: str | os.PathLike[str]) -> pd.DataFrame:
    reading = ReadOptions(header=1, index=False)
    frame = read_table(path, reading).frame
    first = frame.iloc[:, 0].tolist()
    counts_rows = first in (list(range(len(frame))), list(range(1, len(frame) + 1)))
    named = heading(frame, DATASET_HEADINGS)
    if counts_rows and named != frame.columns[0] and (named or _names_follow(frame)):
        frame = frame.iloc[:, 1:]  # The row numbers that pandas and R write.
    # Names such as "007" and "NA" stay as they are spelt.
    text = (_key(frame), *filter(None, [heading(frame, ALGORITHM_HEADINGS)]))
    return frame.assign(**dict(cast("pd.DataFrame", read_kept(path, text, reading))))


def _names_follow(frame: pd.DataFrame) -> bool:
    """Whether the names are in a later column than the first, which holds 1, 2, 3 and so on."""
    if heading(frame, ALGORITHM_HEADINGS):
        return True
    return frame.shape[1] > 2 and is_text(frame.iloc[:, 1]) and frame.iloc[:, 1].is_unique


def _unindex(table: Any) -> pd.DataFrame:
    """The table with its datasets' names in a column, wherever the caller kept them."""
    is_labelled = isinstance(table, pd.Series | Mapping)
    frame = (pd.DataFrame(table) if is_labelled else as_frame(table)).rename(columns=str)
    is_numbered = frame.index.dtype.kind in "iu" and frame.index.name is None
    if frame.empty or (is_numbered and _names_in_columns(frame)):
        return frame
    if frame.index.names[0] is None:
        frame = frame.rename_axis(["dataset", *frame.index.names[1:]])
    return frame.reset_index(allow_duplicates=True).rename(columns=str)


def _names_in_columns(frame: pd.DataFrame) -> bool:
    """Text that recurs in the first column is a feature, unless algorithms stand beside it."""
    if heading(frame, DATASET_HEADINGS + ALGORITHM_HEADINGS):
        return True
    texts = [is_text(column) for _, column in frame.iloc[:, :2].items()]
    return texts[0] and (frame.iloc[:, 0].is_unique or texts == [True, True])
