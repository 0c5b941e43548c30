"""A table of results that says what it shows."""

import html
import textwrap
from typing import Any

import pandas as pd

_MOST_ROWS = 20
_HEADLINES = ["fixed_regret", "regret", "random_regret", "closed", "low", "high", "coverage"]


class Findings(pd.DataFrame):
    """A DataFrame that prints `attrs["verdict"]`, in plain words, below its figures."""

    @classmethod
    def of(cls, table: pd.DataFrame, verdict: str, **attrs: Any) -> "Findings":
        findings = cls(table)
        findings.attrs["verdict"] = verdict
        findings.attrs.update(attrs.items())
        return findings

    def __repr__(self) -> str:
        parts = [
            table.to_string(max_rows=_MOST_ROWS, float_format=_number) for table in self._shown
        ]
        return "\n\n".join([*parts, textwrap.fill(self.attrs.get("verdict", ""), 88)])

    def _repr_html_(self) -> str:
        parts = [table.to_html(max_rows=_MOST_ROWS, float_format=_number) for table in self._shown]
        return "".join([*parts, f"<p>{html.escape(self.attrs.get('verdict', ''))}</p>"])

    @property
    def _shown(self) -> list[pd.DataFrame]:
        """An evaluation has too many columns for a screen, so its choosers become rows."""
        if "choosers" not in self.attrs:
            return [pd.DataFrame(self)]
        return [pd.DataFrame(self.attrs["choosers"]).T, self.filter(_HEADLINES)]


def _number(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
