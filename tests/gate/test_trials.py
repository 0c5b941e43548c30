"""The judge, the ledger and the feedback, on plain numbers."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

from metafeatures.cli import main
from metafeatures.errors import InputError
from metafeatures.selection.targets import Targets
from metafeatures.validation import stream_select
from metafeatures.validation.trials.examination import Check, Examination, source_digest
from metafeatures.validation.trials.feedback import FORMATS, as_json, as_markdown, as_table
from metafeatures.validation.trials.judge import Judge
from metafeatures.validation.trials.ledger import Ledger, Opening

A, B, NOISE, BLUR, ERROR = np.random.default_rng(0).normal(size=(5, 300))
Y = A + B + ERROR


def examined(name, column, text=""):
    digest = source_digest((name + text).encode())
    return Examination("measure", name, digest, "v1", values={"track": {name: column}})


def reopened(judge):
    return Judge(judge.tracks, Ledger(judge.ledger.path))


@pytest.fixture
def judge(tmp_path):
    return Judge({"track": Targets(Y)}, Ledger.create(tmp_path / "ledger.jsonl", Opening("v1")))


def test_line_endings_leave_the_digest_alone():
    assert source_digest(b"a\r\nb\r\n") == source_digest(b"a\nb\n") != source_digest(b"a\nc\n")


def test_recording_and_pruning_agree_with_the_stream(judge):
    candidates = {"proxy": A + BLUR, "noise": NOISE, "a": A, "twin": -A, "b": B}
    for name, column in candidates.items():
        judge = reopened(judge)
        judge.record(examined(name, column))
        judge.prune()
    selection, ledger = stream_select(candidates, Y), Ledger(judge.ledger.path)
    assert ledger.names("measure") == selection.accepted == ["a", "b"]
    lines = [(e.name, e.verdict or "pruned", e.alpha, e.wealth) for e in ledger.entries]
    assert lines == [(s.name, s.verdict, s.alpha, s.wealth) for s in selection.steps]
    pruned = judge.record(examined("proxy", A + BLUR))
    assert (pruned.verdict, pruned.entry) == ("rejected", None)
    assert "then pruned" in as_table(pruned)


def test_judging_an_invalid_or_a_known_text_costs_nothing(judge):
    first = [judge.record(examined("a", A)), judge.record(examined("noise", NOISE))]
    before = judge.ledger.path.read_bytes()
    again = [judge.record(examined("a", A)), judge.record(examined("noise", B))]
    invalid = replace(examined("b", B), checks=[Check("name", False, "Wrong.")])
    assert judge.record(invalid).verdict == "invalid"
    assert judge.judge(examined("b", B)).verdict == "accepted"
    assert [(r.verdict, r.p_value, r.alpha) for r in again] == [
        (r.verdict, r.p_value, r.alpha) for r in first
    ]
    assert judge.ledger.path.read_bytes() == before
    assert judge.record(examined("noise", NOISE, "edited")).entry.wealth < first[1].entry.wealth


def test_a_withdrawn_acceptance_returns_free_unless_a_twin_took_its_place(judge):
    judge.record(examined("a", A))
    judge.ledger.remove("withdrawal", "measure a")
    assert judge.record(examined("a", A)).entry.kind == "revision"
    assert reopened(judge).ledger.account.wealth == pytest.approx(0.1)
    judge.ledger.remove("withdrawal", "measure a")
    assert judge.record(examined("twin", 2 * A)).verdict == "accepted"
    assert judge.record(examined("a", A)).verdict == "rejected"
    assert reopened(judge).ledger.names("measure") == ["twin"]


def test_a_revision_replaces_the_values_in_the_baseline(judge):
    judge.record(examined("a", A))
    mended = examined("a", A + 0.5 * B, "edited")
    with pytest.raises(InputError, match="as a revision"):
        judge.record(mended)
    with pytest.raises(InputError, match="cannot be revised"):
        judge.record(examined("b", B), revision=True)
    assert judge.record(mended, revision=True).entry.wealth == pytest.approx(0.1)
    assert not reopened(judge).judge(examined("twin", A + 0.5 * B)).is_tested
    assert judge.record(examined("a", A), revision=True).entry.kind == "revision"
    assert not reopened(judge).judge(examined("twin", A)).is_tested


@pytest.mark.parametrize(
    ("column", "is_kept"),
    [
        (A + 0.2 * BLUR, True),
        (np.where(A > 2, np.nan, -A), True),
        (0.4 * A + B + ERROR, True),  # It follows little of the old values, but is far better.
        (NOISE, False),
        (A + 2 * BLUR, False),
        (B + BLUR, False),  # Useful, but weaker, and another measure.
        (np.full(300, np.nan), False),
    ],
)
def test_a_fix_must_keep_its_evidence(column, is_kept, judge):
    judge.record(examined("a", A))
    report = judge.record(examined("a", column, "edited"), revision=True)
    assert (report.verdict == "accepted") == bool(report.entry) == is_kept
    assert judge.ledger.account.n_trials == 1
    assert "p goes from" in as_markdown(report)


def test_noise_cannot_replace_even_a_weak_module_in_many_tries(judge):
    assert judge.record(examined("a", A + 3.5 * BLUR)).verdict == "accepted"
    columns = np.random.default_rng(1).normal(size=(300, 300))
    assert not any(judge.compare(examined("a", column, "edited")).kept for column in columns)


def test_a_retrial_is_charged_and_may_overturn_a_rejection(judge):
    judge.record(examined("twin", A))
    assert judge.record(examined("a", A + 0.1 * BLUR)).verdict == "rejected"
    again = judge.record(examined("a", A + 0.1 * BLUR), retrial=True)
    assert (again.verdict, again.entry.wealth) == ("rejected", pytest.approx(0.1 * 9 / 11))
    judge.ledger.remove("prune", "measure twin", p_value=0.5)
    standing = judge.record(examined("a", A + 0.1 * BLUR))
    assert (standing.verdict, standing.entry) == ("rejected", None)
    assert "Ask a maintainer for a retrial" in as_table(standing)
    assert judge.record(examined("a", A + 0.1 * BLUR), retrial=True).verdict == "accepted"
    assert reopened(judge).ledger.names("measure") == ["a"]
    with pytest.raises(InputError, match="needs no retrial"):
        judge.record(examined("a", A + 0.1 * BLUR), retrial=True)


def test_each_text_of_a_reverted_module_can_come_back(judge):
    judge.record(examined("a", A))
    judge.record(examined("a", A + 0.1 * BLUR, "edited"), revision=True)
    judge.ledger.remove("withdrawal", "measure a", note="reverted")
    assert judge.judge(examined("a", A + 0.1 * BLUR, "edited")).entry.kind == "revision"
    assert judge.record(examined("a", A)).entry.verdict == "accepted"
    assert reopened(judge).ledger.names("measure") == ["a"]


def test_a_writer_with_a_stale_ledger_is_refused(judge):
    reopened(judge).record(examined("a", A))
    with pytest.raises(InputError, match="changed since it was read"):
        judge.record(examined("twin", A))


@pytest.mark.parametrize(
    ("number", "changes"),
    [
        (0, {"format": 3}),
        (0, {"kind": "trial"}),
        (1, {"wealth": 0.2}),
        (1, {"p_value": 0.5}),
        (1, {"p_value": -1}),
        (1, {"alpha": 0.01}),
        (1, {"open_p": 0.5}),
        (1, {"reference": "v2"}),
        (2, {"verdict": "accepted"}),
        (2, {"alpha": None, "wealth": 0.1}),
        (2, {"name": "a"}),
        (2, {"kind": "prune", "verdict": None, "wealth": 0.1}),
        (2, {"kind": "revision", "verdict": None, "wealth": 0.1}),
        (2, {"kind": "refund"}),
        (2, {"kind": "exclusion", "verdict": None, "wealth": 0.1}),
    ],
)
def test_verify_finds_the_altered_line(number, changes, judge, capsys):
    judge.record(examined("a", A))
    judge.record(examined("noise", NOISE))
    path = judge.ledger.path
    command = ["ledger", "--verify", "--ledger", str(path)]
    assert main(command) == 0
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    lines[number] |= changes
    path.write_text("\n".join(map(json.dumps, lines)))
    assert main(command) == 1
    assert f"line {number + 1}," in capsys.readouterr().err


def test_a_ledger_of_the_first_format_verifies_and_grows(tmp_path):
    """Version 0.1.0 wrote it: each kind of line, on the columns of this module."""
    path = (
        shutil.copytree(Path(__file__).with_name("ledger-0.1.0"), tmp_path / "a") / "ledger.jsonl"
    )
    old = path.read_bytes()
    judge = Judge({"track": Targets(Y)}, Ledger(path))
    assert [entry.outcome for entry in judge.ledger.entries] == [
        *("accepted", "rejected", "accepted", "pruned", "revised", "corrected"),
        *("accepted", "withdrawn"),
    ]
    assert judge.record(examined("other", B)).verdict == "accepted"
    assert path.read_bytes().startswith(old)
    assert main(["ledger", "--verify", "--ledger", str(path)]) == 0


def test_verify_needs_the_accepted_values(judge):
    judge.ledger.values_path(judge.record(examined("a", A)).entry).unlink()
    assert main(["ledger", "--verify", "--ledger", str(judge.ledger.path)]) == 1
    assert main(["ledger", "--verify", "--ledger", "nowhere.jsonl"]) == 2


def test_an_examination_crosses_as_json(judge):
    sent = replace(examined("a", np.where(A > 2, np.nan, A)), checks=[Check("name", True, "Good.")])
    assert as_json(judge.judge(Examination.from_json(sent.to_json()))) == as_json(judge.judge(sent))


@pytest.mark.parametrize(
    "changes",
    [
        {"format": 0},
        {"name": "../a"},
        {"digest": "../a"},
        {"seconds": "1"},
        {"seed": "1"},
        {"is_forecast": 0},
        {"verdict": "accepted"},
        {"reference": "v0"},
        {"checks": [{"name": "**a**", "passed": True, "message": ""}]},
        {"checks": [{"name": "a", "passed": "yes", "message": ""}]},
        {"values": []},
        {"values": {"track": {"a": ["1"] * 300}}},
        {"values": {"track": {"a": [10**400] * 300}}},
        {"values": {"track": {"a": [1.0]}}},
        {"values": {"other": {"a": [1.0] * 300}}},
    ],
)
def test_a_malformed_examination_is_refused(changes, judge):
    text = json.dumps(json.loads(examined("a", A).to_json()) | changes)
    with pytest.raises(InputError):
        judge.judge(Examination.from_json(text))


@pytest.mark.parametrize("form", FORMATS)
def test_feedback_names_what_a_near_copy_repeats(form, judge):
    judge.record(examined("a", A))
    text = FORMATS[form](judge.judge(examined("blurred", A + 0.1 * BLUR)))
    assert "It mostly repeats the measure a." in text
    assert "is above alpha = 0.0099" in text


@pytest.mark.parametrize(
    "text",
    [
        "@all `x` <img src=x> [a](b)",
        "```\n# Title\r@all\n\n::error::x",
        "\x1b[2J``",
        pytest.param("a" * 10**5, id="long"),
    ],
)
def test_a_contributors_text_stays_text(text, judge):
    report = judge.judge(replace(examined(text, A), checks=[Check("no_crash", False, text)]))
    tokens = MarkdownIt().parse(as_markdown(report))
    inline = [child for token in tokens for child in token.children or []]
    assert "".join(child.content for child in inline if child.type != "code_inline").startswith(
        "Invalid: measure  failed:What to do: Mend"
    )
    assert len(as_markdown(report)) < 5000
    assert "\x1b" not in as_table(report)
    assert not any(line.lstrip().startswith("::") for line in as_table(report).splitlines())
