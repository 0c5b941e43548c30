"""What a ledger says of each module, and the file in which the library reads that."""

import json
from collections.abc import Mapping
from pathlib import Path

from metafeatures.catalogue import Standing
from metafeatures.catalogue.curated import FORMAT, STATUS_FILE

from .ledger import SHIPPED_LEDGER, Ledger, LedgerEntry


def standings(ledger: Ledger, subject: str) -> dict[str, Standing]:
    """By name, the standing of each module that the ledger has heard of."""
    found = {}
    if subject == "summary":
        found = dict.fromkeys(ledger.opening.shelved, Standing("untried"))
        found |= dict.fromkeys(ledger.opening.summaries, Standing())
    for entry in ledger.entries:
        if entry.subject == subject:
            found[entry.name] = _after(found.get(entry.name), entry)
    return dict(sorted(found.items()))


def members(paths: Mapping[str, Path], subject: str, ledger: Ledger) -> list[str]:
    """The modules, given by name, that a ledger has not put out."""
    found = standings(ledger, subject)
    return [
        name
        for name, path in paths.items()
        if found.get(name, Standing()).of(path).status == "curated"
    ]


def status_text(ledger: Ledger) -> str:
    """The content of the library's status file."""
    statuses = {
        subject: {
            name: {field: value for field, value in standing._asdict().items() if value}
            for name, standing in standings(ledger, subject).items()
        }
        for subject in ("measure", "summary")
    }
    about = {"format": FORMAT, "reference": ledger.opening.reference}
    return json.dumps(about | statuses, indent=1) + "\n"


def publish(ledger_path: Path) -> None:
    """If this is the committed ledger of a catalogue, bring that library's status file in line."""
    ledger_path = ledger_path.resolve()
    folder = ledger_path.parent.parent / "src/metafeatures/data/curated"
    if ledger_path.parts[-2:] == ("validation", SHIPPED_LEDGER.name) and folder.is_dir():
        partial = folder / f"{STATUS_FILE.name}.partial"
        partial.write_bytes(status_text(Ledger(ledger_path)).encode())
        partial.replace(folder / STATUS_FILE.name)


def _after(before: Standing | None, entry: LedgerEntry) -> Standing:
    if entry.admits:
        return Standing()
    if entry.kind == "correction":
        # A mended text is still the module that was put out.
        return before._replace(texts=()) if before else Standing()
    if entry.kind == "withdrawal" and (entry.pull_request or entry.note == "reverted"):
        # It is not in the catalogue, and comes back only by a merge, which needs an acceptance.
        return Standing()
    after = Standing(entry.outcome, entry.note or "")
    is_newcomer = entry.kind == "trial" and (entry.pull_request or entry.seed is not None)
    if is_newcomer and (before is None or before.status == "curated" or before.texts):
        # Another text of this name may yet be accepted and merged.
        return after._replace(texts=(*(before.texts if before else ()), entry.digest))
    return after
