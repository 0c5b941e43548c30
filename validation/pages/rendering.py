"""Fill the site's templates, which build on those of the reports."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from markupsafe import Markup

from metafeatures.reports import rendering
from metafeatures.reports.plots import number

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: Any) -> bytes:
    """A whole page, which may run the catalogue's filter and no other script."""
    script = (TEMPLATES / "filter.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    shared = {"script": Markup(script), "script_digest": digest, "duration": _duration}
    return rendering.render(template, TEMPLATES, **shared, **values)


def _duration(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds >= 1 else f"{number(float(f'{1e3 * seconds:.2g}'))} ms"
