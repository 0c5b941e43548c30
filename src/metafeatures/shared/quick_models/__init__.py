"""Models that take a millisecond or two, and stand in for real learners in `held_out_error`.

Each is called with a standardised `X` and `Y`, and returns predictions for every row that were
made without it. Equal settings compare equal, so measures share their results.
"""
