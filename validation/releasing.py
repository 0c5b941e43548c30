"""Freeze the curated set under a name, and build the wheel of a release."""

import json
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from metafeatures.catalogue.curated import STATUS_FILE
from metafeatures.catalogue.frozen import FORMAT, frozen_sets
from metafeatures.data import CURATED_FOLDER
from metafeatures.errors import InputError
from metafeatures.extraction.plan import make_plan

from .catalogue_project import CatalogueProject
from .project import Project, modules
from .trials.audit_split import AuditResult, audit_measures, audit_table
from .trials.ledger import SHIPPED_LEDGER, Ledger
from .trials.tracks import open_judge


def require_installed_checkout(project: Project) -> None:
    """The curated set is read from the running package, so that must be this very checkout."""
    if SHIPPED_LEDGER.resolve() != project.root / "validation" / SHIPPED_LEDGER.name:
        raise InputError("Run this in a clone of the catalogue that is installed with `pip -e`.")


def frozen_name() -> str | None:
    """The name under which today's curated set is frozen, if it is."""
    outputs = tuple(make_plan().names)
    return next((name for name, frozen in frozen_sets().items() if frozen == outputs), None)


def audit_newcomers(project: Project, ledger: Ledger) -> list[AuditResult]:
    """Test on the audit split each accepted measure that the last release did not curate.

    That release is the newest frozen set, or the one before if today's set is the newest.
    """
    if not isinstance(project, CatalogueProject):
        raise InputError("A feature project has no audit split.")
    open_judge(project.reference, ledger)  # It refuses a ledger that is kept on another reference.
    released = sorted(frozen_sets(), key=_number)
    if released and released[-1] == frozen_name():
        released.pop()
    known = {output.partition(".")[0] for name in released[-1:] for output in frozen_sets()[name]}
    return audit_measures(project.reference, ledger, set(ledger.names("measure")) - known)


def freeze() -> Path:
    """Write the curated set's file under the next free name, unless it has one already."""
    if name := frozen_name():
        return CURATED_FOLDER / f"{name}.json"
    number = 1 + max(map(_number, frozen_sets()), default=0)
    plan, path = make_plan(), CURATED_FOLDER / f"curated-{number}.json"
    frozen = {
        "format": FORMAT,
        "reference": Ledger().opening.reference,
        "outputs": plan.names,
        "versions": {name: step.measure.version for name, step in plan.steps.items()},
    }
    CURATED_FOLDER.mkdir(exist_ok=True)
    path.write_text(json.dumps(frozen, indent=2) + "\n")
    frozen_sets.cache_clear()
    return path


def build_release(project: Project, tag: str, folder: Path) -> tuple[Path, str]:
    """Build the wheel of a tag, and return it with the release's notes."""
    version = tomllib.loads((project.root / "pyproject.toml").read_text())["project"]["version"]
    if tag != f"v{version}":
        raise InputError(f"The tag is {tag}, but pyproject.toml has the version {version}.")
    if not (name := frozen_name()):
        raise InputError("The curated set is not frozen. Run `metafeatures freeze` and merge that.")
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir"]
    if subprocess.run([*pip, folder, project.root], stdout=subprocess.DEVNULL).returncode:
        raise InputError("The wheel could not be built.")
    (wheel,) = folder.glob(f"metafeatures-{version}-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {Path(member).parts[-2:] for member in archive.namelist()}
    needed = [*modules(project).values(), project.ledger_path]
    needed += [STATUS_FILE, CURATED_FOLDER / f"{name}.json"]
    if missing := [path.name for path in needed if path.parts[-2:] not in packed]:
        raise InputError(f"The wheel lacks {', '.join(missing)}.")
    outputs = frozen_sets()[name]
    listing = ", ".join(f"`{output}`" for output in outputs)
    notes = f'`measures="{name}"` keeps this release\'s {len(outputs)} outputs: {listing}.'
    audit = audit_newcomers(project, Ledger(project.ledger_path))
    return wheel, f"{notes}\n\n{audit_table(audit)}" if audit else notes


def _number(frozen_name: str) -> int:
    return int(frozen_name.rpartition("-")[2])
