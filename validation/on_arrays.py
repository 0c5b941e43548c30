"""The gate's test, for anyone's own arrays."""

from metafeatures.selection.baseline import AddedValue, added_value
from metafeatures.selection.investing import Investing
from metafeatures.selection.stream import Selection, stream_select

__all__ = ["AddedValue", "Investing", "Selection", "added_value", "stream_select"]
