"""Pages about one table and about a study. Each is one file that loads nothing else."""
