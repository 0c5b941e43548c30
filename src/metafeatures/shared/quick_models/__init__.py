"""Models that take a millisecond or two, and stand in for real learners in `held_out_error`.

Each is called with a standardised `X`, or its ranks if it `takes_ranks`, and with `Y`. It returns
predictions for every row that were made without it. Equal settings compare equal, so measures
share their results.
"""
