"""What a file's name says of its format and compression."""

from os import PathLike
from pathlib import PurePath

from metafeatures.files.options import Format

FORMAT_OF_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".arff": "arff",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".xlsb": "excel",
    ".xls": "excel",
    ".ods": "excel",
}
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zip")
SUFFIXES = tuple(
    suffix + compression for suffix in FORMAT_OF_SUFFIX for compression in ("", *COMPRESSIONS)
)


def is_table_file(path: str | PathLike[str]) -> bool:
    """Whether a scan of a folder should take this name. Hidden files and Excel's locks are out.

    >>> [is_table_file(name) for name in ("a.CSV", "a.arff.gz", "a.txt", "~$a.xlsx", "._a.csv")]
    [True, True, False, False, False]
    """
    name = PurePath(path).name.lower()
    return name.endswith(SUFFIXES) and not name.startswith((".", "~$"))
