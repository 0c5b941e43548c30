"""The repository's Markdown pages, and the files that they link to, as pages of the site."""

import base64
import mimetypes
import posixpath
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from markupsafe import Markup

from .checkout import Checkout
from .markup import highlight, markdown_parser

if TYPE_CHECKING:
    from markdown_it.token import Token


class Document(NamedTuple):
    """A page. `listed` ones are in the manual's menu."""

    address: str
    title: str
    body: Markup
    listed: bool


class Manual:
    """The README, the guide to contributing and `docs`, with their links made to work."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        docs = sorted(f"docs/{path.name}" for path in checkout.root.glob("docs/*.md"))
        self._listed = list(filter(checkout.publishable, ["README.md", *docs, "CONTRIBUTING.md"]))
        self._wanted = list(self._listed)
        self.unlinked: list[str] = []
        """A note for each link that leads to no file, and so became plain text."""
        # Rendering a page adds the files that it links to.
        self.documents = [self._document(name) for name in self._wanted]

    def _document(self, name: str) -> Document:
        text = (self._checkout.root / name).read_text("utf-8", "replace")
        if not name.endswith(".md"):
            code = highlight(text, name.rpartition(".")[2])
            body = Markup("<h1>{}</h1><pre><code>{}</code></pre>").format(name, code)
            return Document(_address(name), name, body, listed=False)
        parser = markdown_parser()
        tokens = parser.parse(text)
        for token in tokens:
            self._mend_links(name, token.children or [])
        headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.tag == "h1")
        title = "Overview" if name == "README.md" else next(headings, name).replace("`", "")
        body = Markup(parser.renderer.render(tokens, parser.options, {}))
        return Document(_address(name), title, body, name in self._listed)

    def _mend_links(self, page: str, tokens: list["Token"]) -> None:
        for at, token in enumerate(tokens):
            if token.type == "image":
                self._embed(page, token)
            elif token.type == "link_open":
                link = urlsplit(str(token.attrs["href"]))
                if link.scheme or link.netloc or not link.path:
                    continue
                if name := self._find(page, link.path):
                    if name not in self._wanted:
                        self._wanted.append(name)
                    path = posixpath.relpath(f"/{_address(name)}", f"/{_address(page)}/..")
                    token.attrs["href"] = link._replace(path=quote(path), query="").geturl()
                else:
                    self.unlinked.append(f"{page} links to {link.path}, which is not a file.")
                    closing = next(each for each in tokens[at:] if each.type == "link_close")
                    token.hidden = closing.hidden = True

    def _embed(self, page: str, image: "Token") -> None:
        """Put the project's own image in the page. One from elsewhere gives way to its words."""
        if name := self._find(page, str(image.attrs["src"])):
            content = base64.b64encode((self._checkout.root / name).read_bytes()).decode()
            image.attrs["src"] = f"data:{mimetypes.guess_type(name)[0]};base64,{content}"
        else:
            image.type = "text"

    def _find(self, page: str, link: str) -> str | None:
        """The file that a link means, from the root. A folder stands for its README."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link)))
        names = (posixpath.normpath(path + end).lstrip("/") for end in ("", "/README.md"))
        return next(filter(self._checkout.publishable, names), None)


def _address(name: str) -> str:
    # Hosts of static sites often leave out names that start with a dot.
    parts = (part.lstrip(".") for part in PurePosixPath(name.removesuffix(".md")).parts)
    return "/".join(["manual", *parts]) + ".html"
