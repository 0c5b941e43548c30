"""From a collection of files or tables to one table of meta-features."""
