"""Setuptools, with two repairs for a package that is made of four folders.

An editable install joins the folders with an import hook, which type checkers do not run, so they
get links to follow. A wheel holds nothing that an earlier build left behind.
"""

import base64
import hashlib
import shutil
import sys
import zipfile
from pathlib import Path
from typing import Any

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403  The other hooks are those of setuptools.

LINKS = Path("build", "types").absolute()
# Type checkers merge stub packages from several places, and Python imports none of them.
LINKED = {"library": ("", "src/metafeatures"), "gate": ("validation", "validation")}


def build_wheel(wheel_directory: str, *arguments: Any, **options: Any) -> str:
    shutil.rmtree("build/lib", ignore_errors=True)
    return build_meta.build_wheel(wheel_directory, *arguments, **options)


def build_editable(wheel_directory: str, *arguments: Any, **options: Any) -> str:
    name = build_meta.build_editable(wheel_directory, *arguments, **options)
    for place, (part, folder) in LINKED.items():
        _link(LINKS / place / "metafeatures-stubs" / part, Path(folder).absolute())
    places = "".join(f"{LINKS / place}\n" for place in LINKED)
    _add_file(Path(wheel_directory, name), "metafeatures-types.pth", places.encode())
    return name


def _link(link: Path, folder: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    if sys.platform == "win32":  # A symbolic link needs special rights there, and a junction none.
        import _winapi

        _winapi.CreateJunction(str(folder), str(link))
    else:
        link.symlink_to(folder)


def _add_file(wheel: Path, name: str, content: bytes) -> None:
    with zipfile.ZipFile(wheel) as archive:
        files = {name: content} | {member: archive.read(member) for member in archive.namelist()}
    (record,) = (member for member in files if member.endswith(".dist-info/RECORD"))
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    files[record] += f"{name},sha256={digest},{len(content)}\n".encode()
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, data in files.items():
            archive.writestr(member, data)
