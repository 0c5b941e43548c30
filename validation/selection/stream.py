from metafeatures.selection.stream import PRUNE_ABOVE as PRUNE_ABOVE
from metafeatures.selection.stream import Selection as Selection
from metafeatures.selection.stream import run_stream as run_stream
from metafeatures.selection.stream import stream_select as stream_select
