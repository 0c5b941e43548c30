"""Fill the templates. HTML has every value escaped, and may load nothing from elsewhere."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from metafeatures.reports.plots import number, percent

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, folder: Path = TEMPLATES, /, **values: Any) -> bytes:
    """A whole page. A template in another `folder` may build on those of the reports."""
    # A file's name may hold bytes that are no text.
    return _environment(folder).get_template(template).render(values).encode("utf-8", "replace")


@cache
def _environment(folder: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES]),
        autoescape=jinja2.select_autoescape(disabled_extensions=["rst"], default=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "percent": percent}
    return environment
