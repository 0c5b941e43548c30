"""An advisor's folder: its meta-dataset, and one more JSON file."""

import json
from pathlib import Path
from typing import NamedTuple

from metafeatures.errors import InputError, require_format
from metafeatures.metadataset import MetaDataset

FORMAT_VERSION = 2
_ABOUT = "advisor.json"


class Saved(NamedTuple):
    """What is kept of an advisor. `panel` says whether all its learners are the panel's."""

    meta: MetaDataset
    outputs: list[str]
    panel: bool
    notes: list[str]


def check_destination(folder: Path) -> None:
    """Refuse a place where saving could overwrite anything but an earlier advisor."""
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not (is_free or (folder / _ABOUT).exists()):
        raise InputError(f"{folder} holds something else. Save to a new or empty folder.")


def write_advisor(folder: Path, saved: Saved) -> None:
    check_destination(folder)
    about = {"panel": saved.panel, "outputs": saved.outputs, "notes": saved.notes}
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"format": FORMAT_VERSION, **about}, indent=1)
    (folder / _ABOUT).write_text(text + "\n", "utf-8")
    saved.meta.save(folder)


def read_advisor(folder: Path) -> Saved:
    """Read what `write_advisor` wrote, or a bare meta-dataset."""
    meta, path = MetaDataset.load(folder), folder / _ABOUT
    if not path.exists():
        return Saved(meta, list(meta.values.columns), False, [])
    try:
        about = json.loads(path.read_bytes())
        if about["format"] == 1:
            about |= {"format": 2, "notes": []}
        require_format(about["format"], FORMAT_VERSION)
        return Saved(meta, about["outputs"], about["panel"], about["notes"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from error
