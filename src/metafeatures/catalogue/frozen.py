"""The curated sets that releases froze, such as `curated-1`."""

import json
from functools import cache

from metafeatures.data import CURATED_FOLDER

FORMAT = 1


@cache
def frozen_sets() -> dict[str, tuple[str, ...]]:
    """The output names of each. Outputs, not measures, so that a new summary adds no column."""
    paths = sorted(CURATED_FOLDER.glob("curated-*.json"))
    return {path.stem: tuple(json.loads(path.read_bytes())["outputs"]) for path in paths}
