"""The catalogue site: a page for each module, the gate's history, and the manual."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from metafeatures.catalogue import COSTS, groups
from metafeatures.dataset import TASKS
from metafeatures.errors import InputError

from ..reference import Reference
from ..trials.ledger import Ledger
from ..trials.tracks import gate_tracks
from . import history, markup
from .manual import Document
from .modules import catalogue_modules, numbered_lines
from .rendering import render

MARKER = ".metafeatures-site"
FOLDERS = ("measures", "summaries", "manual")


def site_pages(
    ledger: Ledger, reference: Reference, documents: list[Document], git_authors: Mapping[str, str]
) -> dict[str, bytes]:
    """Each page by its address. Links are relative, so the site works from any folder."""
    modules = catalogue_modules(ledger, git_authors, gate_tracks(reference))
    menu = [document for document in documents if document.listed]
    pages = {}

    def add(address: str, template: str, **values: Any) -> None:
        shared = {"address": address, "root": "../" * address.count("/"), "menu": menu}
        pages[address] = render(template, **shared, **values, ledger=ledger, markup=markup)

    statuses = Counter(module.status for module in modules)
    choices = {"status": sorted(statuses), "group": [*groups(), "summaries"]}
    choices |= {"task": list(TASKS), "cost": list(COSTS)}
    add("index.html", "index.html", modules=modules, choices=choices)
    for module in modules:
        add(module.address, "module.html", module=module)

    lines = numbered_lines(ledger)
    values = history.held_out_values(ledger, reference) if lines else None
    add(
        "trials.html",
        "trials.html",
        lines=lines,
        outcomes=Counter(line.outcome for line in lines),
        addresses={module.key: module.address for module in modules},
        wealth=history.wealth_plot(ledger),
        value=None if values is None else history.value_plot(values),
        latest={} if values is None else values.iloc[-1].to_dict(),
        styles=history.STYLES,
    )
    for document in documents:
        add(document.address, "document.html", document=document)
    return pages


def write_site(pages: Mapping[str, bytes], folder: Path) -> None:
    """Write into a new or empty folder, or over an earlier site, whose stale pages are removed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MARKER).exists() and any(folder.glob("[!.]*")):
            raise InputError(f"{folder} holds other files. Name a new or empty folder.")
        (folder / MARKER).touch()
        for name in FOLDERS:
            for old in list((folder / name).rglob("*.html")):
                old.unlink()
        for address, page in pages.items():
            (folder / address).parent.mkdir(parents=True, exist_ok=True)
            (folder / address).write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error
