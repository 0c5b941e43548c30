"""From a path to its unpacked bytes, and from bytes to UTF-8 text."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from io import BytesIO, TextIOWrapper
from pathlib import Path, PurePath
from typing import Any

from metafeatures.errors import InputError
from metafeatures.files.names import is_table_file

MAX_BYTES = 2 * 2**30
CHUNK_BYTES = 2**22
OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# A table has too little prose to tell more code pages apart: given all, "Größe" passes for Big5.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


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


def decode(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 with line feeds, and the encoding that it had or appears to have had."""
    from chardet import detect

    found = (
        encoding
        or detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
        or "utf-8"
    )
    try:
        text = TextIOWrapper(BytesIO(content), found, "strict" if encoding else "replace").read()
    except UnicodeError as error:
        raise InputError(f"It is not {found} text: {error}. Set --encoding.") from error
    if "\0" in text:  # pandas would end a cell there.
        raise InputError(
            "It is not text: it holds NUL characters. Set --encoding or --file-format."
        )
    text = text.removeprefix("\ufeff")
    data = (text if text.endswith("\n") else text + "\n").encode()
    return data, "utf-8" if found == "ascii" else found.lower()
