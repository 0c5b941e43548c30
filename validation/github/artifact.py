"""The files that cross from an unprivileged job to the judge, which trusts nothing in them."""

import io
import lzma
import zipfile
import zlib
from dataclasses import dataclass, replace

from metafeatures.errors import InputError

from ..trials.examination import Examination
from ..trials.ledger import Ledger
from .api import ArtifactError
from .change import Module

NAME = "examination"
AFTER, BEFORE = "after.json", "before.json"
"""The module as the pull request has it and, if it is not accepted, as the default branch has."""
FINDINGS = "findings.json"
"""For any other change, whether the accepted modules still give their values."""


def fix_file(module: Module) -> str:
    """Where one of several fixes has its examination."""
    return f"fix-{module.subject}-{module.name}.json"


@dataclass(frozen=True)
class Artifact:
    """A zip archive of examinations. Each may have `limit` bytes."""

    archive: bytes
    limit: int

    def examination(self, file: str, module: Module, ledger: Ledger) -> Examination:
        """The examination of this very text, on the ledger's reference."""
        examination, reference = self._read(file), ledger.opening.reference
        if (examination.name, examination.digest) != (module.name, module.digest):
            raise ArtifactError("The examination is of another text than the one to be merged.")
        if examination.conforms and examination.subject != module.subject:
            raise ArtifactError(
                f"The file defines a {examination.subject}, in the folder of a {module.subject}."
            )
        if examination.conforms and examination.reference != reference:
            raise ArtifactError(f"The values are for another reference than {reference}.")
        return replace(examination, subject=module.subject)

    def findings(self) -> Examination:
        """The checks of a change that is not one module."""
        return self._read(FINDINGS)

    def _read(self, member: str) -> Examination:
        limit = self.limit
        try:
            with zipfile.ZipFile(io.BytesIO(self.archive)) as files, files.open(member) as file:
                content = file.read(limit + 1)
        except (
            zipfile.BadZipFile, zlib.error, lzma.LZMAError,
            KeyError, EOFError, OSError, RuntimeError, ValueError,
        ) as error:  # fmt: skip
            problem = f"The artifact is not a zip archive that holds {member}."
            raise ArtifactError(problem) from error
        if len(content) > limit:
            raise ArtifactError(f"The examination is larger than the limit of {limit:,} bytes.")
        try:
            return Examination.from_json(content)
        except InputError as error:
            raise ArtifactError(str(error)) from error
