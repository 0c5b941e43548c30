"""The library's one loader of the reference."""

from functools import lru_cache
from pathlib import Path

from metafeatures.data import reference_folder
from metafeatures.errors import InputError
from metafeatures.metadataset.metadataset import MetaDataset


def load_track(name: str) -> MetaDataset:
    """A track of the reference, such as `"classification"`. Do not change what it returns.

    The same object comes back until the track's files change or `METAFEATURES_REFERENCE` names
    another folder, so whatever is fitted on a track can be cached by it.
    """
    folder = (reference_folder() / name).resolve()
    if not folder.is_dir():
        raise InputError(f"The reference in {folder.parent} has no measured {name} datasets.")
    return _load(folder, frozenset(path.stat().st_mtime_ns for path in folder.iterdir()))


@lru_cache(maxsize=8)
def _load(folder: Path, modified: frozenset[int]) -> MetaDataset:
    return MetaDataset.load(folder)
