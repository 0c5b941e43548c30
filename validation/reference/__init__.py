"""The reference meta-dataset: real tasks, the learners' scores, and the measures' values."""

from .reference import Reference, load_reference, write_reference

__all__ = ["Reference", "load_reference", "write_reference"]
