"""pymfe's interface, as a thin layer over the same measures that `extract` runs."""

from metafeatures.extraction.mfe.interface import MFE

__all__ = ["MFE"]
