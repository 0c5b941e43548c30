"""The library's data: what the gate has written for it to read."""

import os
from pathlib import Path

CURATED_FOLDER = Path(__file__).with_name("curated")
BUNDLED_REFERENCE = Path(__file__).with_name("reference")


def reference_folder() -> Path:
    """The folder that `METAFEATURES_REFERENCE` names, or else the reference that is bundled."""
    return Path(os.environ.get("METAFEATURES_REFERENCE") or BUNDLED_REFERENCE)
