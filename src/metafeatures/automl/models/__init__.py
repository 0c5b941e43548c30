"""The built-in learners. They stop early, and stop in time."""
