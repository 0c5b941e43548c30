"""Datasets x learners scores beside the datasets' meta-features: build, save and load."""

from metafeatures.metadataset.metadataset import MeasureColumns, MetaDataset
from metafeatures.metadataset.scores import score_tasks
from metafeatures.metadataset.tasks import BuildOptions, TaskTable
from metafeatures.metadataset.values import add_values

__all__ = [
    "BuildOptions",
    "MeasureColumns",
    "MetaDataset",
    "TaskTable",
    "add_values",
    "score_tasks",
]
