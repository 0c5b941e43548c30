import pytest

from metafeatures.catalogue.contributions import source_digest
from metafeatures.catalogue.curated import members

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
        ([REJECTED, {"kind": "correction"} | OTHER_TEXT], False),
        ([REJECTED | {"pull_request": 7}], False),
        ([REJECTED | OTHER_TEXT], True),
        ([ACCEPTED | OTHER_TEXT, {"kind": "withdrawal"} | OTHER_TEXT], True),
        ([ACCEPTED, {"kind": "withdrawal"}, {"kind": "revision"}], True),
    ],
)
def test_a_merged_module_is_in_unless_the_ledger_put_it_out(tmp_path, lines, is_in):
    path = tmp_path / "new.py"
    path.write_bytes(TEXT.replace(b"\n", b"\r\n"))
    about = {"subject": "measure", "name": "new", "digest": source_digest(TEXT)}
    assert members({"new": path}, "measure", [about | line for line in lines]) == ["new"] * is_in
