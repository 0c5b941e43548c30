"""Imports point one way, as `docs/architecture.md` shows."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = {
    "src/metafeatures": "metafeatures",
    "src/measures": "metafeatures.measures",
    "src/summaries": "metafeatures.summaries",
    "validation": "metafeatures.validation",
}
# A part may import from itself and from the layers above it.
LAYERS = [
    {"data", "errors", "arrays", "example", "seeding"},
    {"limits"},
    {"files", "running"},
    {"dataset"},
    {"catalogue", "shared"},
    {"measures", "summaries"},
    {"extraction", "learners", "features"},
    {"batch", "metadataset"},
    {"advice", "encoders", "metabags"},
    {"automl", "reports"},
    {"cli"},
    {"validation", "__init__", "__main__"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def imports():
    """Each module's path and part, with each of the package's modules that it imports."""
    for folder, package in PACKAGES.items():
        for path in sorted((ROOT / folder).rglob("*.py")):
            parts = [*package.split("."), *path.relative_to(ROOT / folder).with_suffix("").parts]
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom):
                    relative = "." * node.level + (node.module or "")
                    names = [resolve_name(relative, ".".join(parts[:-1]))]
                else:
                    names = [a.name for a in node.names] if isinstance(node, ast.Import) else []
                for name in names:
                    if name.startswith("metafeatures."):
                        yield str(path.relative_to(ROOT)), parts[1], name


@pytest.fixture(scope="module")
def edges():
    return list(imports())


def test_imports_point_one_way(edges):
    backwards = [
        (path, name)
        for path, part, name in edges
        if (other := name.split(".")[1]) != part and DEPTH[other] >= DEPTH[part]
    ]
    assert len(edges) > 500
    assert backwards == []


def test_nothing_imports_a_measure_or_a_summary_by_name(edges):
    assert [edge for edge in edges if edge[2].split(".")[1] in ("measures", "summaries")] == []


def test_nothing_depends_on_metabags(edges):
    assert {part for _, part, name in edges if name.split(".")[1] == "metabags"} == {"metabags"}
