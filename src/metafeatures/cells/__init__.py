"""What cells of text mean: one set of rules, for files and for DataFrames."""

from metafeatures.cells.inference import infer
from metafeatures.cells.labels import read_labels
from metafeatures.cells.spelling import Cells, Spelling, clean, cleaned

__all__ = ["Cells", "Spelling", "clean", "cleaned", "infer", "read_labels"]
