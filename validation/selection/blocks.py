from metafeatures.selection.blocks import normal_scores as normal_scores
from metafeatures.selection.blocks import standard_scores as standard_scores
from metafeatures.selection.blocks import to_block as to_block
