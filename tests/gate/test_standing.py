"""From a ledger's lines to the curated set."""

from types import SimpleNamespace

import pytest

from metafeatures.catalogue import curated_measures, curated_summaries, standing
from metafeatures.catalogue.contributions import source_digest
from metafeatures.catalogue.curated import STATUS_FILE
from metafeatures.validation.trials.ledger import Ledger, LedgerEntry, Opening
from metafeatures.validation.trials.standing import members, status_text

TEXT = b"merged = True\n"
ACCEPTED, REJECTED = ({"kind": "trial", "verdict": v} for v in ("accepted", "rejected"))
OTHER_TEXT = {"pull_request": 7, "digest": source_digest(b"an earlier try")}


@pytest.mark.parametrize(
    ("lines", "is_in"),
    [
        ([], True),
        ([ACCEPTED], True),
        ([REJECTED], False),
        ([REJECTED | {"subject": "summary"}], True),
        ([ACCEPTED, {"kind": "prune"}], False),
        ([{"kind": "exclusion"}], False),
        ([REJECTED, {"kind": "correction"} | OTHER_TEXT], False),
        ([REJECTED, REJECTED | OTHER_TEXT], False),
        ([REJECTED, ACCEPTED | {"retrial": True}], True),
        ([REJECTED | {"pull_request": 7}], False),
        ([REJECTED | {"pull_request": 7}, REJECTED | OTHER_TEXT], False),
        ([REJECTED | OTHER_TEXT], True),
        ([REJECTED | OTHER_TEXT | {"pull_request": None, "seed": 0}], True),
        ([ACCEPTED | OTHER_TEXT, {"kind": "withdrawal"} | OTHER_TEXT], True),
        ([ACCEPTED, {"kind": "withdrawal"}], False),
        ([ACCEPTED, {"kind": "withdrawal", "note": "reverted"}], True),
        ([ACCEPTED, {"kind": "withdrawal"}, {"kind": "revision"}], True),
    ],
)
def test_a_merged_module_is_in_unless_the_ledger_put_it_out(tmp_path, lines, is_in):
    path = tmp_path / "new.py"
    path.write_bytes(TEXT.replace(b"\n", b"\r\n"))
    about = {"subject": "measure", "name": "new", "digest": source_digest(TEXT)}
    entries = [LedgerEntry(**about | line, reference="v1", wealth=0) for line in lines]
    ledger = SimpleNamespace(opening=Opening("v1"), entries=entries)
    assert members({"new": path}, "measure", ledger) == ["new"] * is_in


def test_the_library_has_the_shipped_ledgers_verdicts():
    ledger = Ledger()
    assert STATUS_FILE.read_text() == status_text(ledger)
    assert set(ledger.names("measure")) <= set(curated_measures())
    assert set(ledger.summaries) <= set(curated_summaries())
    founding = {e.name: e for e in ledger.entries if e.subject == "measure" and e.seed is None}
    for name, entry in founding.items():
        if entry.outcome in ("rejected", "pruned", "excluded") and entry.key not in ledger.accepted:
            assert name not in curated_measures()
    for name in set(ledger.opening.shelved) - set(ledger.summaries):
        assert standing("summary", name).status != "curated"
