"""Turn Markdown, docstrings and code into HTML. HTML within them stays text."""

from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from metafeatures.errors import require_extra

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def highlight(code: str, language: str) -> Markup:
    """Escaped code, coloured if it is Python."""
    lexer = {"python": "python", "py": "python", "pycon": "pycon"}.get(language, "text")
    lexers, formatters = (require_extra(f"pygments.{m}", "site") for m in ("lexers", "formatters"))
    coloured = require_extra("pygments", "site").highlight(
        code, lexers.get_lexer_by_name(lexer), formatters.HtmlFormatter(nowrap=True)
    )
    return Markup(coloured)


def docstring(text: str) -> Markup:
    """Paragraphs and code alone: a contributor gets no links, and a formula keeps its stars."""
    return Markup(_docstring_parser().render(text))


def docstring_line(text: str) -> Markup:
    """As `docstring`, without a paragraph around it."""
    return Markup(_docstring_parser().renderInline(text))


@cache
def markdown_parser() -> "MarkdownIt":
    """Markdown as GitHub reads it, with the same anchors for headings."""
    # Plain text, because Markup would escape the tags that the parser adds around it.
    options = {"html": False, "highlight": lambda code, name, _: str(highlight(code, name))}
    parser: MarkdownIt = require_extra("markdown_it", "site").MarkdownIt("commonmark", options)
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    anchors = require_extra("mdit_py_plugins.anchors", "site").anchors_plugin
    return parser.enable(["table", "strikethrough"]).use(anchors, max_level=6)


@cache
def _docstring_parser() -> "MarkdownIt":
    parser: MarkdownIt = require_extra("markdown_it", "site").MarkdownIt("zero")
    return parser.enable(["backticks", "code", "list"])
