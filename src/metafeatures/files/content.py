"""From a path to its unpacked bytes, and from bytes to UTF-8 text."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from metafeatures.errors import InputError
from metafeatures.files.names import is_table_file

MAX_BYTES = 2 * 2**30
CHUNK_BYTES = 2**22
OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# A table has too little prose to tell more code pages apart: given all, "Größe" passes for Big5.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Text(NamedTuple):
    data: bytes
    """UTF-8 with no byte-order marks, where every line ends in one line feed."""
    encoding: str
    notes: list[str]


def check_size(n_bytes: int) -> None:
    """Refuse content that is past the limit."""
    if n_bytes > MAX_BYTES:
        raise InputError(f"Unpacked, it is larger than the limit of {MAX_BYTES:,} bytes.")


def unpack(path: Path) -> tuple[bytes, str]:
    """The content of a file, and the lower-case suffix that its name has once it is unpacked."""
    suffix = path.suffix.lower()
    try:
        check_size(path.stat().st_size)
        if suffix == ".zip":
            return _unzip(path)
        if suffix not in OPENERS:
            return path.read_bytes(), suffix
        with OPENERS[suffix](path) as packed, BytesIO() as content:
            while chunk := packed.read(CHUNK_BYTES):
                check_size(content.tell() + len(chunk))
                content.write(chunk)
            return content.getvalue(), PurePath(path.stem).suffix.lower()
    # zipfile raises RuntimeError for a password, and a subclass of it for an unknown method.
    except (
        OSError,
        EOFError,
        RuntimeError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(f"Cannot read it: {getattr(error, 'strerror', None) or error}.") from error


def _unzip(path: Path) -> tuple[bytes, str]:
    with zipfile.ZipFile(path) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        tables = [member for member in files if is_table_file(member.filename)] or files
        if len(tables) != 1:
            names = [member.filename for member in tables[:10]]
            raise InputError(f"An archive must hold one table, and this holds {names}. Unpack it.")
        check_size(tables[0].file_size)
        return archive.read(tables[0]), PurePath(tables[0].filename).suffix.lower()


def decode(data: bytes, encoding: str | None) -> Text:
    """The text of a file, in the given encoding or else in the one that it appears to have."""
    notes: list[str] = []
    if encoding is None and data.isascii() and b"\0" not in data:
        encoding = "utf-8"  # Most tables are ASCII, and importing a detector outlasts reading them.
    else:
        encoding = encoding or _detect(data, notes)
        try:
            data = data.decode(encoding).replace("\ufeff", "").encode()
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"Line {line} is not {encoding} text. Set --encoding.") from error
    if b"\0" in data:
        notes.append(f"Removed NUL characters: {data.count(0):,}.")
        data = data.replace(b"\0", b"")
    if b"\r" in data:
        # Two returns are what Python's csv module writes on Windows, unless told otherwise.
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Text(data, encoding, notes)


def _detect(data: bytes, notes: list[str]) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if found is None:
        raise InputError("It is not text in a common encoding. Set --encoding or --file-format.")
    if not (found.lower().startswith("utf") or data.isascii()):
        notes.append(f"Read the text as {found}. If names look wrong, set --encoding.")
    return found.lower()
