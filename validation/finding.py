"""Which project a folder is in. Each kind is imported only if it is met, as both load slowly."""

from pathlib import Path

from metafeatures.errors import InputError

from .project import Project, settings_folder


def find_project(start: Path | None = None) -> Project:
    """The feature project at or above `start` (the current folder), or else the catalogue."""
    start = (start or Path()).resolve()
    if root := settings_folder(start):
        from .features.project import FeatureProject

        return FeatureProject(root)
    from .catalogue_project import CatalogueProject

    return CatalogueProject(start)


def find_checkout() -> Project:
    """The project around the current folder, for work that must not fall on the installed one."""
    project = find_project()
    if not project.in_checkout:
        raise InputError("Run this in a clone of the repository, or in a feature project.")
    return project
