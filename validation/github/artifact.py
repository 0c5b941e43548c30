"""The files that cross from a pull request's run to the judge, which trusts nothing in them."""

import io
import lzma
import zipfile
import zlib
from dataclasses import replace

from metafeatures.errors import InputError

from ..trials.examination import Examination, source_digest
from .api import ArtifactError
from .change import Module

NAME = "examination"
AFTER, BEFORE = "after.json", "before.json"
"""The module as the pull request has it and, for a fix, as the default branch has it."""


def read_artifact(
    archive: bytes, module: Module, limit: int
) -> tuple[Examination, Examination | None]:
    """The examinations of the module's new and old text. Each may have `limit` bytes."""
    after = _read(archive, AFTER, module, module.text, limit)
    if module.old_text is None or not after.conforms:
        return after, None
    return after, _read(archive, BEFORE, module, module.old_text, limit)


def _read(archive: bytes, member: str, module: Module, text: bytes, limit: int) -> Examination:
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as files, files.open(member) as file:
            content = file.read(limit + 1)
    except (
        zipfile.BadZipFile, zlib.error, lzma.LZMAError,
        KeyError, EOFError, OSError, RuntimeError, ValueError,
    ) as error:  # fmt: skip
        raise ArtifactError(f"The artifact is not a zip archive that holds {member}.") from error
    if len(content) > limit:
        raise ArtifactError(f"The examination is larger than the limit of {limit:,} bytes.")
    try:
        examination = Examination.from_json(content)
    except InputError as error:
        raise ArtifactError(str(error)) from error
    if (examination.name, examination.digest) != (module.name, source_digest(text)):
        raise ArtifactError("The examination is of another text than the one to be merged.")
    if examination.conforms and examination.subject != module.subject:
        raise ArtifactError(
            f"The file defines a {examination.subject}, in the folder of a {module.subject}."
        )
    return replace(examination, subject=module.subject)
