"""The test in two stages: learn on the open families, and confirm on the sealed ones."""

FIRST_STAGE = 0.1
