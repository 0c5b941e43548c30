"""From a path or an OpenML id to a table."""

from os import PathLike

import pandas as pd

from metafeatures.errors import InputError
from metafeatures.files.options import ReadOptions
from metafeatures.files.table_file import TableFile


def read_table(source: str | PathLike[str], options: ReadOptions = ReadOptions()) -> TableFile:  # noqa: B008
    """Read a CSV file."""
    separator = options.separator or ","
    try:
        frame = pd.read_csv(source, sep=separator, na_values=["?"], float_precision="round_trip")
    except (OSError, ValueError) as error:
        raise InputError(f"{source}: {error}") from error
    return TableFile(frame, [], {"format": "csv", "separator": separator})
