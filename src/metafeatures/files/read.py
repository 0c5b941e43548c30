"""From a path or an OpenML id to a table."""

from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

import pandas as pd

from metafeatures.errors import InputError
from metafeatures.files import arff, libsvm
from metafeatures.files.content import decode, unpack
from metafeatures.files.delimited import read_csv
from metafeatures.files.excel import read_excel
from metafeatures.files.names import FORMAT_OF_SUFFIX, is_partitioned_table
from metafeatures.files.options import ReadOptions
from metafeatures.files.parquet import read_parquet
from metafeatures.files.table_file import TableFile, apply_to_typed

OPENML_PREFIX = "openml:"
GUESS_ALL = ReadOptions()


def read_table(
    source: str | PathLike[str],
    options: ReadOptions = GUESS_ALL,
    *,
    like: TableFile | pd.DataFrame | None = None,
) -> TableFile:
    """Read a CSV, ARFF, KEEL, libsvm, Parquet or Excel file, packed or not; or `openml:ID`.

    Where a file is ragged or ambiguous, the `InputError` names the line or column, and the option
    that settles it. To read new rows, give the training table as `like`: each cell is then read as
    it would have been there, whatever the other rows hold, and other columns are text.
    """
    name = fspath(source)
    if isinstance(like, pd.DataFrame):
        like = TableFile(like.rename(columns=str), [], {})
    reading = options
    if like:  # New rows need not have the dropped columns, and junk in those is no error.
        like = replace(like, frame=like.frame.drop(columns=list(options.drop), errors="ignore"))
        reading = replace(options, index=bool(options.index), drop=())
        if options.header is None and like.how.get("header") == 0:
            reading = replace(reading, header=0)
    try:
        table = _read(name, reading, like)
    # Before version 2, pandas holds only the years 1677 to 2262.
    except (InputError, pd.errors.OutOfBoundsDatetime) as error:
        raise InputError(f"{name}: {error}") from error
    if like:
        table = replace(table, frame=table.frame.drop(columns=list(options.drop), errors="ignore"))
    if table.how.get("target") in options.drop:
        del table.how["target"]
    # No error, since one set of options may serve a folder of different tables.
    absent = [column for column in options.text if column not in table.frame.columns]
    table.notes.extend(f"There is no column {column!r} to keep as text." for column in absent)
    return table


def _read(name: str, options: ReadOptions, like: TableFile | None) -> TableFile:
    if name.startswith(OPENML_PREFIX):
        from metafeatures.files.openml import read_openml

        table = read_openml(name.removeprefix(OPENML_PREFIX), options)
        return _headed(apply_to_typed(table, options, like), format="openml")
    if is_partitioned_table(name):
        return _headed(apply_to_typed(read_parquet(Path(name)), options, like), format="parquet")
    content, suffix = unpack(Path(name))
    kind = options.format or FORMAT_OF_SUFFIX.get(suffix, "csv")
    if kind == "parquet":
        return _headed(apply_to_typed(read_parquet(content), options, like), format=kind)
    if kind == "excel":
        return _headed(read_excel(content, options, like), format=kind)

    content, encoding = decode(content, options.encoding)
    if kind == "arff" or (not options.format and arff.OPENING.match(content)):
        kind, table = "arff", apply_to_typed(arff.read_arff(content, options), options, like)
    elif kind == "libsvm" or (not options.format and libsvm.OPENING.match(content)):
        kind, table = "libsvm", apply_to_typed(libsvm.read_libsvm(content, like), options, like)
    else:
        table = read_csv(content, options, like)
    if not (options.encoding or encoding.startswith("utf")):
        table.notes.insert(0, f"Read the text as {encoding}. If names look wrong, set --encoding.")
    return _headed(table, format=kind, encoding=encoding)


def _headed(table: TableFile, **how: str) -> TableFile:
    return replace(table, how=how | table.how)
