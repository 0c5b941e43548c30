"""Simple learners, and their scores over the folds of a cross-validation."""
