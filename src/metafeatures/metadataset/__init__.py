"""Datasets x learners scores beside the datasets' meta-features: build, save and load."""

from metafeatures.metadataset.metadataset import MeasureColumns, MetaDataset
from metafeatures.metadataset.portfolio import greedy_portfolio
from metafeatures.metadataset.reference import load_track
from metafeatures.metadataset.scores import score_tasks
from metafeatures.metadataset.tasks import BuildOptions, TaskTable
from metafeatures.metadataset.values import add_values

__all__ = [
    "BuildOptions",
    "MeasureColumns",
    "MetaDataset",
    "TaskTable",
    "add_values",
    "greedy_portfolio",
    "load_track",
    "score_tasks",
]
