"""From a path or an OpenML id to a table."""

from os import PathLike, fspath
from pathlib import Path

from pandas.errors import OutOfBoundsDatetime

from metafeatures.errors import InputError
from metafeatures.files.arff import read_arff
from metafeatures.files.content import unpack
from metafeatures.files.delimited import read_csv
from metafeatures.files.excel import read_excel
from metafeatures.files.names import FORMAT_OF_SUFFIX
from metafeatures.files.openml import read_openml
from metafeatures.files.options import ReadOptions
from metafeatures.files.parquet import read_parquet
from metafeatures.files.table_file import TableFile

OPENML_PREFIX = "openml:"
READERS = {"csv": read_csv, "arff": read_arff, "parquet": read_parquet, "excel": read_excel}
GUESS_ALL = ReadOptions()


def read_table(source: str | PathLike[str], options: ReadOptions = GUESS_ALL) -> TableFile:
    """Read a CSV, ARFF, Parquet or Excel file, packed or not; or `openml:ID`.

    A name with any other ending is read as CSV. Where a file is ragged or ambiguous, the
    `InputError` names the line or column, and the option that settles it.
    """
    name = fspath(source)
    try:
        if name.startswith(OPENML_PREFIX):
            table = read_openml(name.removeprefix(OPENML_PREFIX), options)
        else:
            content, suffix = unpack(Path(name))
            table = READERS[options.format or FORMAT_OF_SUFFIX.get(suffix, "csv")](content, options)
    # Before version 2, pandas holds only the years 1677 to 2262.
    except (InputError, OutOfBoundsDatetime) as error:
        raise InputError(f"{name}: {error}") from error
    # No error, since one set of options may serve a folder of different tables.
    absent = [column for column in options.text if column not in table.frame.columns]
    table.notes.extend(f"There is no column {column!r} to keep as text." for column in absent)
    return table
