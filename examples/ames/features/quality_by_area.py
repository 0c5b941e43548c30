"""Quality times living area."""

from metafeatures import Feature

feature = Feature(["Overall Qual", "Gr Liv Area"], lambda df: df.prod(axis=1))
