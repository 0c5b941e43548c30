"""A measure or summary under examination, as the checks see it from outside its process."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from metafeatures.catalogue import measure_entries, summary_entries

from . import inside
from .probes import probe_names
from .runner import Child, Failed
from .source import Source
from .watching import Observation


class Candidate:
    """A file and the two child processes that run it. Each observation is made once."""

    def __init__(self, path: Path, child: Child, other_child: Child) -> None:
        source = Source.read(path)
        self.name = path.stem
        self.child, self.other_child = child, other_child
        self.catalogued_as: str | None = None
        """`measure` or `summary` if the file is the catalogue's, here or in a checkout."""
        for subject, entries in ("measure", measure_entries()), ("summary", summary_entries()):
            entry, depth = entries.get(self.name), 3 if subject == "measure" else 2
            if entry and entry.path.resolve().parts[-depth:] == source.path.parts[-depth:]:
                self.catalogued_as = subject
            if entry and entry.path.resolve() == source.path:
                # numba's cache on disk remembers the name of the module that filled it.
                source = replace(source, module=entry.module)
        self.source = source
        self.may_be_uncurated = False
        """Whether it can stay in the catalogue though it fails invariance."""
        self.declarations: list[inside.Declaration] = []

    @property
    def declared(self) -> inside.Declaration:
        """The one contribution in the file."""
        return self.declarations[0]

    @property
    def key(self) -> str:
        """Its key on the ledger."""
        return f"{self.declared.subject} {self.name}"

    @cached_property
    def loading(self) -> Observation:
        """What importing the module did."""
        seen = self.load(self.child)
        self.declarations = seen.value
        return seen

    @cached_property
    def probes(self) -> list[str]:
        """The names of the inputs that apply to it."""
        return probe_names(self.declared.tasks)

    @cached_property
    def observations(self) -> dict[str, Observation]:
        """Its first call on each probe."""
        return self.observe(self.child, self.probes)

    @cached_property
    def dependences(self) -> dict[str, str]:
        """What its value moves with, among the columns' order, names, units and origins."""
        seen = self.child.call(inside.find_dependences, self.source, "On a changed table")
        if seen.error:
            what = f"On a table with its columns changed it raised {seen.error}"
            remedy = "Assume nothing of the columns' order, names, units or origins."
            raise Failed(what, remedy, line=seen.line, fatal=True, check="no_crash")
        found: dict[str, str] = seen.value
        return found

    def load(self, child: Child) -> Observation:
        """Import the module afresh in a child."""
        seen = child.call(inside.load, self.source, "On import")
        if seen.value is None:
            raise Failed(
                f"On import it raised {seen.error or f'Undefined: {seen.undefined}'}",
                "Mend it so that the module can be imported.",
                line=seen.line,
                fatal=True,
            )
        return seen

    def observe(
        self, child: Child, probes: Iterable[str], *, used: bool = False
    ) -> dict[str, Observation]:
        """Call it on each probe, in a child that has imported it."""
        return {
            probe: child.call(inside.observe, (self.source, probe, used), f'On "{probe}"')
            for probe in probes
        }

    def everything_seen(self) -> Iterable[tuple[str, Observation]]:
        """The import and each first call, with words for when it was."""
        yield "On import", self.loading
        yield from ((f'On "{probe}"', seen) for probe, seen in self.observations.items())
