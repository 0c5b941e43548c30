"""The append-only record of trials. Reading it replays it, so a ledger in hand is a sound one."""

import copy
import itertools
import json
import math
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from metafeatures.errors import InputError, require_format
from metafeatures.selection.investing import Investing, Rule
from metafeatures.selection.sealed import FIRST_STAGE
from metafeatures.selection.stream import PRUNE_ABOVE

from .examination import Examination, Values, decode_values, encode_values

FORMAT = 2
"""Format 2 added exclusions, and `open_p`, `seed` and `retrial`. Lines of format 1 lack them."""
SHIPPED_LEDGER = Path(__file__).parents[1] / "ledger.jsonl"
OUTCOMES = {
    "prune": "pruned",
    "withdrawal": "withdrawn",
    "revision": "revised",
    "correction": "corrected",
    "exclusion": "excluded",
}


@dataclass(frozen=True)
class Opening:
    """The first line: the reference and the settings, which hold for every trial.

    `summaries` reduce vector measures from the start. The `shelved` summaries are in the catalogue
    but not curated until a trial accepts them.
    """

    reference: str
    rule: Rule = "foster-stine"
    max_alpha: float = 0.01
    directions: int | None = None
    prune_above: float = PRUNE_ABOVE
    summaries: Sequence[str] = ()
    shelved: Sequence[str] = ()

    @property
    def investing(self) -> Investing:
        """The rule that sets each trial's level."""
        return Investing(self.rule, self.max_alpha)


@dataclass(frozen=True)
class LedgerEntry:
    """A later line. `wealth` is the wealth after it, which only a trial changes.

    A trial has no `alpha` when the candidate had nothing new to test, and is then free. A revision
    puts a new digest in place of an accepted one, or restores one that was withdrawn. A correction
    is a fix to a module outside the accepted set, where it stays. An exclusion keeps a founding
    measure from its trial, for the reason in `note`.

    Where there are sealed families, `p_value` is theirs and `open_p` that of the first stage. A
    candidate that fails the first stage has its `open_p` as `p_value`. `seed` gives the views of
    the sealed tables; without one they were whole.
    """

    kind: Literal["trial", "prune", "withdrawal", "revision", "correction", "exclusion"]
    subject: str
    name: str
    digest: str
    reference: str
    wealth: float
    verdict: Literal["accepted", "rejected"] | None = None
    p_value: float | None = None
    alpha: float | None = None
    seconds: float | None = None
    author: str | None = None
    commit: str | None = None
    pull_request: int | None = None
    note: str | None = None
    open_p: float | None = None
    seed: int | None = None
    retrial: Literal[True] | None = None

    @property
    def key(self) -> str:
        """What it is about, such as `measure mean`: a measure and a summary may share a name."""
        return f"{self.subject} {self.name}"

    @property
    def outcome(self) -> str:
        """What happened, in a word, such as `rejected` or `pruned`."""
        return self.verdict or OUTCOMES[self.kind]

    @property
    def admits(self) -> bool:
        """Whether it puts its module in the accepted set."""
        return self.verdict == "accepted" or self.kind == "revision"


class Ledger:
    """A ledger file, the state that its lines lead to, and the accepted values stored beside it."""

    def __init__(self, path: Path = SHIPPED_LEDGER, *, label: str | None = None) -> None:
        self.path = path
        self.label = label or str(path)
        """Which ledger this is, as a report names it."""
        self.entries: list[LedgerEntry] = []
        self.accepted: dict[str, LedgerEntry] = {}
        """By key, the line that admitted each module that is still in."""
        self._histories: dict[tuple[str, str], list[LedgerEntry]] = {}
        try:
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read the ledger {path}: {error.strerror}.") from error
        self._size = len(content)
        self._ends_a_line = content.endswith(b"\n")
        for number, line in enumerate(content.splitlines() or [b""], 1):
            try:
                self._replay(json.loads(line), first=number == 1)
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise InputError(f"{path}, line {number}, does not replay: {error}") from error

    @classmethod
    def create(cls, path: Path, opening: Opening) -> Self:
        """Start a new ledger file."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(_line({"kind": "opening", **vars(opening)}))
        return cls(path)

    @property
    def summaries(self) -> list[str]:
        """The summaries that reduce a candidate measure."""
        return list(dict.fromkeys([*self.opening.summaries, *self.names("summary")]))

    def names(self, subject: str) -> list[str]:
        """The accepted modules of one subject, in order of acceptance."""
        return [entry.name for entry in self.accepted.values() if entry.subject == subject]

    def history(self, key: str, digest: str) -> list[LedgerEntry]:
        """The lines that decide the standing of one text of one module."""
        return self._histories.get((key, digest), [])

    def merged_only(self, merged: Collection[str]) -> Self:
        """A view for reading, without the pull requests of modules whose keys are not `merged`."""

        def counts(entry: LedgerEntry) -> bool:
            return entry.pull_request is None or entry.key in merged

        view = copy.copy(self)
        view.entries = list(filter(counts, self.entries))
        view.accepted = {key: entry for key, entry in self.accepted.items() if counts(entry)}
        return view

    def before(self, entry: LedgerEntry) -> Self:
        """A view for reading, of the ledger as it was before one of its lines."""
        view = copy.copy(self)
        view.entries, view.accepted, view._histories = [], {}, {}
        view.account = self.opening.investing.open()
        for earlier in itertools.takewhile(lambda each: each is not entry, self.entries):
            view._apply(earlier)
        return view

    def append(self, entry: LedgerEntry, values: Values | None = None) -> None:
        """Add a line, which must follow from those before. `values` are stored first."""
        if self.path.stat().st_size != self._size:
            raise InputError(f"{self.path} has changed since it was read. Try again.")
        self._vet(entry)
        if values is not None:
            stored = self.values_path(entry)
            stored.parent.mkdir(exist_ok=True)
            stored.write_bytes(_line({"values": encode_values(values)}))
        with self.path.open("ab") as file:
            self._size += file.write((b"" if self._ends_a_line else b"\n") + _line(vars(entry)))
            file.flush()
            os.fsync(file.fileno())
        self._ends_a_line = True
        self._apply(entry)

    def remove(
        self,
        kind: Literal["prune", "withdrawal"],
        key: str,
        *,
        p_value: float | None = None,
        note: str | None = None,
    ) -> LedgerEntry:
        """Take a module out of the accepted set. Nothing is refunded."""
        if key not in self.accepted:
            raise InputError(f"The {key} is not in the accepted set.")
        old = self.accepted[key]
        identity = old.subject, old.name, old.digest, old.reference
        entry = LedgerEntry(kind, *identity, self.account.wealth, p_value=p_value, note=note)
        if kind == "withdrawal":
            entry = replace(entry, pull_request=old.pull_request)
        self.append(entry)
        return entry

    def revise(self, fix: Examination, **origin: Any) -> None:
        """Record a merged fix, for free. `origin` holds fields such as `author` and `note`."""
        identity = fix.subject, fix.name, fix.digest, fix.reference
        seconds = float(f"{fix.seconds:.3g}")
        entry = LedgerEntry("revision", *identity, self.account.wealth, seconds=seconds, **origin)
        entry = replace(entry, seed=fix.seed)
        if entry.key in self.accepted:
            if fix.is_forecast:
                raise InputError("A forecast has no values for the sealed families.")
            self.append(entry, fix.values)
        else:
            self.append(replace(entry, kind="correction"))

    def exclude(self, examination: Examination, reason: str) -> None:
        """Keep a founding module out of the accepted set, without a trial."""
        identity = examination.subject, examination.name, examination.digest, examination.reference
        entry = LedgerEntry("exclusion", *identity, self.account.wealth, note=reason)
        self.append(replace(entry, seconds=float(f"{examination.seconds:.3g}")))

    def values_path(self, entry: LedgerEntry) -> Path:
        """Where the values of an accepted module are stored."""
        name = f"{entry.subject}-{entry.name}-{entry.digest[:12]}.json"
        return values_folder(self.path) / name

    def values(self, entry: LedgerEntry) -> Values:
        """The values on which a module was accepted."""
        path = self.values_path(entry)
        try:
            return decode_values(json.loads(path.read_bytes())["values"])
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"Cannot read the values of the {entry.key}: {error}") from error

    def _replay(self, fields: dict[str, Any], *, first: bool) -> None:
        if (version := fields.pop("format")) != 1:
            require_format(version, FORMAT)
        if not first:
            entry = LedgerEntry(**fields)
            self._vet(entry)
            self._apply(entry)
        elif fields.pop("kind") == "opening":
            self.opening = Opening(**fields)
            self.account = self.opening.investing.open()
        else:
            raise InputError("a ledger starts with its opening line")

    def _vet(self, entry: LedgerEntry) -> None:
        """Raise unless the line is what the rules give at this point."""
        wealth = self.account.wealth
        if entry.reference != self.opening.reference:
            raise InputError(f"the reference is {entry.reference}, not {self.opening.reference}")
        if entry.kind == "trial":
            wealth = self._vet_trial(entry)
        elif entry.kind not in OUTCOMES or entry.verdict is not None:
            raise InputError(f"there is no {entry.kind!r} line with the verdict {entry.verdict}")
        elif entry.kind == "correction":
            if entry.key in self.accepted:
                raise InputError(f"the {entry.key} is accepted, so a fix to it is a revision")
        elif entry.kind == "exclusion":
            if entry.key in self.accepted or not entry.note:
                raise InputError("an exclusion gives a reason, and is of no accepted module")
        elif entry.key not in self.accepted:
            kinds = [old.kind for old in self.history(entry.key, entry.digest)]
            if entry.kind != "revision" or kinds[-1:] != ["withdrawal"]:
                raise InputError(f"the {entry.key} is not in the accepted set")
        if not math.isclose(entry.wealth, wealth):
            raise InputError(f"the wealth is {entry.wealth}, but the rule gives {wealth}")

    def _vet_trial(self, entry: LedgerEntry) -> float:
        is_known = bool(self.history(entry.key, entry.digest))
        if entry.key in self.accepted or (is_known and not entry.retrial):
            raise InputError(f"the {entry.key} has had its trial")
        if (entry.open_p or 0) > FIRST_STAGE and entry.p_value != entry.open_p:
            raise InputError(f"the first stage failed, at p = {entry.open_p}")
        if entry.p_value is None or not 0 <= entry.p_value <= 1:
            raise InputError(f"{entry.p_value} is not a p-value")
        passed = entry.alpha is not None and entry.p_value <= entry.alpha
        if entry.verdict != ("accepted" if passed else "rejected"):
            raise InputError(f"p = {entry.p_value} at alpha = {entry.alpha} is not {entry.verdict}")
        if entry.alpha is None and entry.p_value == 1:
            return self.account.wealth
        if entry.alpha is None or not math.isclose(entry.alpha, self.account.alpha):
            raise InputError(f"alpha is {entry.alpha}, but the rule gives {self.account.alpha}")
        return self.account.after(passed).wealth

    def _apply(self, entry: LedgerEntry) -> None:
        self.entries.append(entry)
        if entry.kind == "correction":
            return
        if entry.kind == "trial" and entry.alpha is not None:
            self.account = self.account.after(entry.admits)
        if entry.admits:
            self.accepted[entry.key] = entry
        elif entry.kind in ("prune", "withdrawal"):
            del self.accepted[entry.key]
        self._histories.setdefault((entry.key, entry.digest), []).append(entry)


def values_folder(ledger_path: Path) -> Path:
    """The folder of accepted values that goes with a ledger file."""
    return ledger_path.with_name(f"{ledger_path.stem}-values")


def _line(fields: dict[str, Any]) -> bytes:
    given = {name: value for name, value in fields.items() if value is not None}
    return json.dumps({"format": FORMAT, **given}, allow_nan=False).encode() + b"\n"


@contextmanager
def replacing_ledger(path: Path, opening: Opening) -> Iterator[Ledger]:
    """A new ledger that takes the place of `path` only when it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        values_folder(draft).mkdir()
        yield Ledger.create(draft, opening)
        shutil.rmtree(values_folder(path), ignore_errors=True)
        values_folder(draft).replace(values_folder(path))
        draft.replace(path)
