"""Quality times condition."""

from metafeatures import Feature

feature = Feature(["Overall Qual", "Overall Cond"], lambda df: df.prod(axis=1))
