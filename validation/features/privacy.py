"""Keep an external table's cells off the ledger, and out of artifacts, logs and comments.

A feature's values are often a column of the table, so they are stored under a key that only those
who hold the table can derive. The result is numbers again, which every stored format takes.
"""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from metafeatures.errors import InputError, require_extra
from metafeatures.selection.accepted import Blocks
from metafeatures.selection.targets import Targets

from ..trials.examination import Check, Values
from ..trials.judge import Judge
from ..trials.ledger import Ledger

TRACK, OUTPUT = "encrypted", "words"


class ValueCipher:
    """AES-SIV, keyed by a table's bytes. The table's published digest does not give the key."""

    def __init__(self, table: Path) -> None:
        ciphers = require_extra("cryptography.hazmat.primitives.ciphers.aead", "contribute")
        with table.open("rb") as file:
            self._cipher = ciphers.AESSIV(hashlib.file_digest(file, "blake2b").digest())

    def encrypt(self, values: Values) -> Values:
        """Hide the values, and drop the outputs' names, which may be the table's levels."""
        buffer = io.BytesIO()
        for track, columns in values.items():
            np.save(buffer, np.array(track))
            np.save(buffer, np.array(list(columns.values()), dtype=np.float64))
        words = np.frombuffer(self._cipher.encrypt(buffer.getvalue(), None), "<u4")
        return {TRACK: {OUTPUT: words.astype(np.float64)}}

    def decrypt(self, values: Values) -> Values:
        """The values that were encrypted, with their outputs numbered."""
        from cryptography.exceptions import InvalidTag

        try:
            content = self._cipher.decrypt(values[TRACK][OUTPUT].astype("<u4").tobytes(), None)
            buffer, tracks = io.BytesIO(content), {}
            while buffer.tell() < len(content):
                track, columns = str(np.load(buffer)), np.load(buffer)
                tracks[track] = {f"column {n}": column for n, column in enumerate(columns, 1)}
        except (KeyError, ValueError, TypeError, EOFError, InvalidTag) as error:
            raise InputError("The values were not encrypted with this project's table.") from error
        return tracks


class DecryptingJudge(Judge):
    """A judge that is given encrypted values, and stores them as they come."""

    def __init__(self, tracks: Mapping[str, Targets], ledger: Ledger, cipher: ValueCipher) -> None:
        super().__init__(tracks, ledger)
        self._cipher = cipher

    def blocks(self, values: Values) -> Blocks:
        """A feature's values as they are tested."""
        return super().blocks(self._cipher.decrypt(values))


def without_cells(check: Check) -> Check:
    """A failure without what was seen, which may quote the table."""
    if check.passed:
        return check
    remedy = check.message.rpartition("\n")[2]
    return replace(check, message=f"To see why, run `metafeatures check`.\n{remedy}")
