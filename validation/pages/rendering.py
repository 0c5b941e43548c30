"""Fill the templates of the pages that Sphinx is given. Text in them can never become markup."""

import re
from pathlib import Path
from typing import Any

from metafeatures.reports import rendering
from metafeatures.reports.plots import number

TEMPLATES = Path(__file__).parent / "templates"
_KEPT = re.compile(r"(`[^`\s](?:[^`]*[^`\s])?`|https://(?:doi|arxiv)\.org/[\w./()-]*\w)")


def render(template: str, **values: Any) -> bytes:
    helpers = {"line": line, "prose": prose, "duration": _duration, "apart": apart}
    return rendering.render(template, TEMPLATES, **helpers, **values)


def line(text: str) -> str:
    r"""Plain text as one line of reStructuredText. Only its code and its links to papers are live.

    >>> print(line("`a*b` is *not* bold"))
    \ ``a*b``\  is \*not\* bold
    """
    parts = _KEPT.split(" ".join(text.split()))
    parts[::2] = [re.sub(r"([^\w\s]|_)", r"\\\1", part) for part in parts[::2]]
    parts[1::2] = [rf"\ `{part}`\ " if part[0] == "`" else part for part in parts[1::2]]
    return "".join(parts).removesuffix("\\ ")


def prose(text: str) -> str:
    """As `line`, for each paragraph."""
    return "\n\n".join(map(line, re.split(r"\n\s*\n", text)))


def apart(p_value: float | None, alpha: float | None) -> list[str]:
    """Both numbers, with as many digits as it takes to see which is larger.

    >>> apart(0.0104, 0.01), apart(0.25, None)
    (['0.0104', '0.01'], ['0.25', ''])
    """
    for digits in range(2, 18):
        shown = ["" if value is None else f"{value:.{digits}g}" for value in (p_value, alpha)]
        if shown[0] != shown[1] or p_value == alpha:
            break
    return shown


def _duration(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds >= 1 else f"{number(float(f'{1e3 * seconds:.2g}'))} ms"
