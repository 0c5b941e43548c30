"""Read an OpenML dataset, which is downloaded once into scikit-learn's cache."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

from metafeatures.errors import InputError
from metafeatures.files.arff import read_arff
from metafeatures.files.content import MAX_BYTES, check_size, decode
from metafeatures.files.options import ReadOptions
from metafeatures.files.table_file import TableFile

SERVER = "https://www.openml.org"
TIMEOUT_SECONDS = 60


def read_openml(identifier: str, options: ReadOptions) -> TableFile:
    """Read the dataset with this id, without the columns that OpenML says to ignore."""
    if not identifier.isdecimal():
        raise InputError("An OpenML id is a whole number, as in openml:61.")
    from sklearn.datasets import get_data_home

    cache = Path(get_data_home(), "openml", "openml.org")
    address = f"api/v1/json/data/{int(identifier)}"
    try:
        details = _fetch(f"{SERVER}/{address}", cache / f"{address}.gz", _description)
        # scikit-learn keeps the file under its id or, in newer versions, in such a folder.
        folder = cache / f"data/v1/download/{int(details['file_id'])}"
        path = next(folder.glob("*.gz"), folder.with_suffix(".gz"))
        content = _fetch(details["url"], path, lambda content: _checked(content, details))
    except (OSError, ValueError, KeyError, EOFError, HTTPException, zlib.error) as error:
        raise InputError(f"It could not be fetched: {error}") from error
    table = read_arff(decode(content, options.encoding)[0], options)

    frame, notes = table.frame, table.notes
    for key, mark in (("row_id_attribute", "as row names"), ("ignore_attribute", "to ignore")):
        if marked := details.get(key):
            names = [marked] if isinstance(marked, str) else marked
            parts = {part.strip("'\" ") for name in names for part in (name, *name.split(","))}
            frame = frame.drop(columns=list(parts), errors="ignore")
            notes.append(f"Left out {marked!r}, which OpenML marks {mark}.")
    how = {"name": details["name"], "version": details["version"]}
    if (target := details.get("default_target_attribute")) in frame.columns:
        how["target"] = target
    elif target:
        notes.append(f"OpenML's default target, {target!r}, is not one column.")
    return TableFile(frame, notes, how)


def _fetch(url: str, path: Path, read: Callable[[bytes], Any]) -> Any:
    """What `read` makes of a response. Only a response that it takes is cached."""
    if path.exists():
        return read(gzip.decompress(path.read_bytes()))
    if not url.startswith(("https://", "http://")):
        raise ValueError(f"{url!r} is no web address")
    with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
        content = response.read(MAX_BYTES + 1)
    check_size(len(content))
    result = read(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:  # Other workers see all or nothing.
        unfinished = Path(scratch, path.name)
        unfinished.write_bytes(gzip.compress(content, 1))
        unfinished.replace(path)
    return result


def _description(content: bytes) -> Any:
    return json.loads(content)["data_set_description"]


def _checked(content: bytes, details: Any) -> bytes:
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != details["md5_checksum"]:
        raise ValueError("its checksum is not the one that OpenML gives")
    return content
