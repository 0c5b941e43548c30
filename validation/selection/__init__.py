"""Moved to `metafeatures.selection`."""
