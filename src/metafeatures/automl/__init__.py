"""Search over preprocessing and learners within a budget, and combine the best."""
