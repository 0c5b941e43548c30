"""What a file's name says of its format and compression."""

import re
from os import PathLike
from pathlib import Path, PurePath

from metafeatures.files.options import Format

FORMAT_OF_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".arff": "arff",
    ".dat": "csv",
    ".libsvm": "libsvm",
    ".svm": "libsvm",
    ".svmlight": "libsvm",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".xlsb": "excel",
    ".xls": "excel",
    ".ods": "excel",
}
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zip")
PART = re.compile(r"[^=]+=(?!.*\.parquet$).*|part[-._]\d+.*\.parquet")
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


def is_partitioned_table(folder: str | PathLike[str]) -> bool:
    """Whether a folder is one Parquet table in parts, as Spark, Dask and pandas write them."""
    path = Path(folder)
    names = [each.name for each in path.glob("[!._]*")] if path.is_dir() else []
    is_split = bool(names) and all(PART.fullmatch(name) for name in names)
    is_named = bool(names) and FORMAT_OF_SUFFIX.get(path.suffix.lower()) == "parquet"
    return is_named or (is_split and next(path.rglob("*.parquet"), None) is not None)
