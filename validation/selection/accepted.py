from metafeatures.selection.accepted import AcceptedSet as AcceptedSet
from metafeatures.selection.accepted import Blocks as Blocks
