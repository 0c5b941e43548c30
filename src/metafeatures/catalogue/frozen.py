"""The curated sets that releases froze, such as `curated-1`."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

FORMAT = 1


@cache
def frozen_sets() -> dict[str, tuple[str, ...]]:
    """The output names of each. Outputs, not measures, so that a new summary adds no column."""
    folder = Path(str(files("metafeatures.validation")), "releases")
    paths = sorted(folder.glob("curated-*.json"))
    return {path.stem: tuple(json.loads(path.read_bytes())["outputs"]) for path in paths}
