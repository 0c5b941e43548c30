"""Passes over the distances between rows, a block at a time.

No pass holds a rows-by-rows matrix of floats. Of rows that are equally near, the first in the
dataset's order counts as the nearer.
"""
