from metafeatures.selection.baseline import Baseline as Baseline
from metafeatures.selection.baseline import added_value as added_value
