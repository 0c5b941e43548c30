"""Sphinx's settings for the site."""

import inspect
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

project = "metafeatures"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
default_role = "literal"
highlight_language = "python"
smartquotes = False  # They would turn the -- of an option into a dash.
exclude_patterns = [f"manual/{folder}" for folder in (".*", "src", "tests", "validation")]
# Most pages are reached from a table, and keeping them out of the menu keeps it short.
suppress_warnings = ["toc.not_included"]

myst_heading_anchors = 6
myst_enable_extensions = ["strikethrough"]
myst_disable_syntax = ["html_block", "html_inline"]

autodoc_member_order = "bysource"
autodoc_typehints = "none"
maximum_signature_line_length = 80
napoleon_google_docstring = napoleon_use_param = napoleon_use_rtype = False
napoleon_use_ivar = True

html_theme = "furo"
html_title = project
html_theme_options: dict[str, Any] = {"top_of_page_buttons": []}
html_css_files = ["marks.css", "site.css"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", _skip_foreign_methods)
    app.connect("doctree-read", _drop_remote_images)
    app.connect("doctree-read", _link_folders_to_readmes)


def _skip_foreign_methods(app: Sphinx, kind: str, name: str, member: Any, *_: Any) -> bool | None:
    """A class shows what it inherits from this package, but not from scikit-learn or Python."""
    function = getattr(member, "fget", None) or getattr(member, "func", member)
    is_method = inspect.isroutine(function) or inspect.isgetsetdescriptor(function)
    is_ours = str(getattr(function, "__module__", "")).startswith("metafeatures")
    return True if is_method and not is_ours else None


def _drop_remote_images(app: Sphinx, doctree: nodes.document) -> None:
    """The site loads nothing from elsewhere, so such an image gives way to its words."""
    for image in list(doctree.findall(nodes.image)):
        if "//" in image["uri"]:
            image.replace_self(nodes.inline(text=image.get("alt", "")))


def _link_folders_to_readmes(app: Sphinx, doctree: nodes.document) -> None:
    """A link to a folder leads to its README, as it does on GitHub."""
    for link in doctree.findall(addnodes.pending_xref):
        if link["reftype"] == "myst" and not link["refdomain"]:
            page = app.env.relfn2path(f"{link['reftarget']}/README", link["refdoc"])[0]
            if page in app.env.found_docs:
                link.attributes.update(refdomain="doc", reftarget=page, reftargetid=None)
