"""A table of results that says what it shows."""

import html
import textwrap
from typing import Any

import pandas as pd


class Findings(pd.DataFrame):
    """A DataFrame that prints `attrs["verdict"]`, in plain words, below its figures."""

    @classmethod
    def of(cls, table: pd.DataFrame, verdict: str, **attrs: Any) -> "Findings":
        findings = cls(table)
        findings.attrs = {"verdict": verdict, **attrs}
        return findings

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n\n{textwrap.fill(self.attrs.get('verdict', ''), 88)}"

    def _repr_html_(self) -> str:
        return f"{self.to_html(max_rows=20)}<p>{html.escape(self.attrs.get('verdict', ''))}</p>"
