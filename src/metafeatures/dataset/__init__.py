"""From a user's table to the typed, ordered, read-only views that measures see."""

from metafeatures.dataset.columns import ColumnType, Table, as_frame
from metafeatures.dataset.dataset import DEFAULT_MAX_ROWS, RULES_VERSION, Dataset
from metafeatures.dataset.labelled import Labelled, read_labelled
from metafeatures.dataset.target import TASKS, Task, split_target
from metafeatures.dataset.views import Encoding

__all__ = [
    "DEFAULT_MAX_ROWS",
    "RULES_VERSION",
    "TASKS",
    "ColumnType",
    "Dataset",
    "Encoding",
    "Labelled",
    "Table",
    "Task",
    "as_frame",
    "read_labelled",
    "split_target",
]
