"""Where an output may go, and how it takes the place of an earlier one."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from metafeatures.errors import InputError

Location = str | os.PathLike[str]


def check_outputs(*outputs: Path | None, inputs: Iterable[Location | None] = ()) -> None:
    """Refuse outputs that are inputs, repeat each other or cannot be written. None is skipped.

    Call it before the work, so that a bad path does not cost a whole run. An input that is a
    folder stands for all the files in it.
    """
    inputs, files = list(inputs), [path for path in outputs if path and not is_stream(path)]
    for position, path in enumerate(files):
        # A partitioned table is a folder, and each file in it is part of it.
        places = [path, *path.resolve().parents] if path.exists() else [path]
        if any(same_file(place, given) for given in inputs if given for place in places):
            raise InputError(f"{path} is one of the inputs; writing there would destroy it.")
        if any(same_file(path, earlier) for earlier in files[:position]):
            raise InputError(f"{path} is named twice; writing there would destroy it.")
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        folder = path.resolve().parent
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        for place in (folder, path):
            if place.exists() and not os.access(place, os.W_OK):
                raise InputError(f"Cannot write {path}: {place} is read-only.")


def same_file(first: Location, second: Location) -> bool:
    """Whether two names lead to one file, through links or another case. Neither need exist."""
    first, second = Path(first).expanduser(), Path(second).expanduser()
    if first.exists() or second.exists():
        return first.exists() and second.exists() and first.samefile(second)
    return first.resolve() == second.resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write that becomes `path` only when whole, with an earlier file's permissions."""
    if is_stream(path):
        yield path
        return
    check_outputs(path)
    final = path.resolve()
    unfinished = final.with_name(f".{final.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        # Private from the start, or another user could open it before its mode is set.
        unfinished.touch(0o600 if final.exists() else 0o666, exist_ok=False)
        yield unfinished
        if final.exists():
            _copy_permissions(final, unfinished)
        unfinished.replace(final)
    except OSError as error:
        if error.errno is None or error.filename not in (None, str(unfinished)):
            raise
        raise InputError(f"Cannot write {path}: {os.strerror(error.errno)}.") from error
    finally:
        with suppress(OSError):
            unfinished.unlink()


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream that replaces `path` when whole; without a path, standard output."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield sys.stdout
        return
    with (
        replacing(path) as unfinished,
        unfinished.open("w", encoding="utf-8", errors="backslashreplace", newline="") as out,
    ):
        yield out


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, which has no earlier content to lose."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _copy_permissions(earlier: Path, new: Path) -> None:
    if sys.platform != "win32":
        status = earlier.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(new, owner, group)
    shutil.copymode(earlier, new)
