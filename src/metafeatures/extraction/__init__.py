"""Run measures and summaries over datasets."""
