"""Optional dependencies."""

from importlib.util import find_spec

from metafeatures.errors import InputError


def require(module: str, extra: str) -> None:
    """Refuse to go on without a module, and name the extra that brings it."""
    if find_spec(module) is None:
        raise InputError(f'Reading this format needs {module}: pip install ".[{extra}]"')
