"""All porches and decks together."""

from metafeatures import Feature

feature = Feature(
    ["Wood Deck SF", "Open Porch SF", "Enclosed Porch", "3Ssn Porch", "Screen Porch"],
    lambda df: df.sum(axis=1),
)
