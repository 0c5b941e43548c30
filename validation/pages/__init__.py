"""The catalogue site."""
