"""Write the sources of the site's generated pages, and have Sphinx build them with the manual."""

import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from metafeatures.catalogue import COSTS, groups
from metafeatures.cli.table import COMMANDS
from metafeatures.dataset import TASKS
from metafeatures.errors import InputError, require_extra
from metafeatures.reports import rendering
from metafeatures.selection.sealed import FIRST_STAGE

from ..reference import Reference
from ..trials.ledger import Ledger
from ..trials.tracks import gate_tracks
from . import history, interface
from .checkout import Checkout
from .modules import catalogue_modules, numbered_lines
from .rendering import TEMPLATES, render

MARKER = ".metafeatures-site"
OWN_FOLDERS = ("_downloads", "_images", "api", "commands", "manual", "measures", "summaries")
TUTORIALS = ("docs/first-table", "docs/first-measure", "docs/study")
FIRST_GUIDES = ("docs/extraction", "docs/files", "docs/values", "docs/batches", "docs/advice")
PROJECT = (
    "CONTRIBUTING",
    "docs/toolkit",
    "docs/gate",
    "docs/reference",
    "docs/performance",
    "docs/maintainers",
    "docs/architecture",
    "CHANGELOG",
)


def build_site(
    folder: Path, ledger: Ledger, reference: Reference, checkout: Checkout | None, repository: str
) -> None:
    """Write into a new or empty folder, or over an earlier site, whose stale pages are removed."""
    for module in ("sphinx", "myst_parser", "furo"):
        require_extra(module, "site")
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / MARKER).exists() and any(folder.glob("[!.]*")):
        raise InputError(f"{folder} holds other files. Name a new or empty folder.")
    with tempfile.TemporaryDirectory() as scratch:
        sources, built = Path(scratch, "sources"), Path(scratch, "built")
        files = {f"manual/{name}": path.read_bytes() for name, path in _files(checkout, folder)}
        files |= _generated_pages(ledger, reference, checkout, repository)
        for path in (
            rendering.TEMPLATES / "marks.css",
            TEMPLATES / "site.css",
            TEMPLATES / "filter.js",
        ):
            files[f"_static/{path.name}"] = path.read_bytes()
        for name, content in files.items():
            (sources / name).parent.mkdir(parents=True, exist_ok=True)
            (sources / name).write_bytes(content)
        _run_sphinx(sources, built)
        publish(built, folder)


def publish(built: Path, folder: Path) -> None:
    """Put a finished site in the folder. Files that are no part of an earlier site stay."""
    (folder / MARKER).touch()
    for name in OWN_FOLDERS:
        for old in list((folder / name).rglob("*" if name.startswith("_") else "*.html")):
            if old.is_file():
                old.unlink()
    shutil.copytree(built, folder, dirs_exist_ok=True)


def menu(checkout: Checkout | None) -> dict[str, list[str]]:
    """The manual's pages by section. One that no section names is a guide."""
    names = [n.removesuffix(".md") for n in checkout.files if n.endswith(".md")] if checkout else []
    docs = [name for name in names if Path(name).parent == Path("docs")]
    others = [name for name in docs if name not in (*TUTORIALS, *FIRST_GUIDES, *PROJECT)]
    sections = {
        "Overview": ["README"],
        "Tutorials": list(TUTORIALS),
        "Guides": [*FIRST_GUIDES, *others],
        "The project": list(PROJECT),
    }
    return {title: [name for name in pages if name in names] for title, pages in sections.items()}


def _files(checkout: Checkout | None, output: Path) -> list[tuple[str, Path]]:
    """The project's files, for the manual to link to. An earlier site is not among them."""
    paths = [(name, checkout.root / name) for name in checkout.files] if checkout else []
    return [(name, path) for name, path in paths if not path.is_relative_to(output.resolve())]


def _generated_pages(
    ledger: Ledger, reference: Reference, checkout: Checkout | None, repository: str
) -> dict[str, bytes]:
    modules = catalogue_modules(
        ledger, checkout.authors if checkout else {}, gate_tracks(reference)
    )
    lines, members = numbered_lines(ledger), interface.public_members()
    evidence, sections = history.Evidence(ledger, reference), menu(checkout)
    pages = {}

    def add(name: str, template: str = "", /, **values: Any) -> None:
        shared = {"ledger": ledger, "repository": repository, "menu": sections}
        pages[f"{name}.rst"] = render(f"{template or name}.rst", **shared, **values)

    add("index", modules=modules)
    choices = {"status": sorted({m.status for m in modules}), "group": [*groups(), "summaries"]}
    add("catalogue", modules=modules, choices=choices | {"task": TASKS, "cost": COSTS})
    for module in modules:
        is_out = module.subject == "measure" and module.status != "curated"
        closest = evidence.closest(module.entry.name) if is_out else {}
        add(module.page, "module", module=module, closest=closest)
    values = evidence.held_out_values() if lines else None
    add(
        "trials",
        lines=lines,
        outcomes=Counter(line.outcome for line in lines),
        pages={module.key: module.page for module in modules},
        first_stage=FIRST_STAGE,
        wealth=history.wealth_plot(ledger),
        value=None if values is None else history.value_plot(values),
        latest={} if values is None else values.iloc[-1].to_dict(),
        styles=history.STYLES,
    )
    add("api/index", "api", members=members)
    for member in members:
        add(f"api/{member.path}", "member", member=member)
    add("api/toolkit", "toolkit", parts=interface.toolkit_members())
    add("commands/index", "commands", commands=COMMANDS)
    for command in (command for section in COMMANDS.values() for command in section):
        usage = interface.command_usage(command)
        add(f"commands/{command.name}", "command", name=command.name, usage=usage)
    return pages


def _run_sphinx(sources: Path, built: Path) -> None:
    """Build the pages. Sphinx tells of broken links and markup on standard error."""
    from sphinx.application import Sphinx
    from sphinx.util.console import nocolor
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    nocolor()
    settings, static = Path(__file__).parent, {"html_static_path": [str(sources / "_static")]}
    with patch_docutils(settings), docutils_namespace():
        trees = built.with_name("trees")
        Sphinx(sources, settings, built, trees, "html", static, None, sys.stderr).build()
