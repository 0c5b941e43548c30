"""Streaming selection of blocks of columns. It knows arrays only, not measures or features."""
