from .selection.baseline import AddedValue as AddedValue
from .selection.baseline import added_value as added_value
from .selection.investing import Investing as Investing
from .selection.stream import Selection as Selection
from .selection.stream import stream_select as stream_select
