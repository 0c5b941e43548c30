"""Read tables from files as people save them, and say how each was read."""

from metafeatures.files.names import SUFFIXES, is_partitioned_table, is_table_file
from metafeatures.files.options import ReadOptions
from metafeatures.files.read import read_table
from metafeatures.files.table_file import TableFile

__all__ = [
    "SUFFIXES",
    "ReadOptions",
    "TableFile",
    "is_partitioned_table",
    "is_table_file",
    "read_table",
]
