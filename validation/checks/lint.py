"""The lint and the types that the `tests` workflow will hold a merged file to."""

import importlib.util
import json
import re
import subprocess
import sys
from pathlib import Path

from metafeatures.errors import InputError

from .candidate import Candidate
from .runner import Failed

SETTINGS = "pyproject.toml"
TOOL_SECONDS = 900
OUTSIDE = "once the file is in a clone of the repository"


def lint(candidate: Candidate) -> str:
    path = candidate.source.path
    root = _checkout_of(path)
    if not root and not importlib.util.find_spec("ruff"):
        return f"It is checked {OUTSIDE}."
    # Elsewhere the repository's settings are not at hand, and only plain mistakes count.
    rules = ["--config", SETTINGS] if root else ["--isolated", "--select", "E9,F"]
    found = _run("ruff", ["check", "--no-cache", "--output-format=json", *rules, path], root)
    if findings := json.loads(found.stdout):
        seen = "\n".join(f"{each['code']}: {each['message']}" for each in findings[:5])
        remedy = f"Run `ruff check --fix {path.name}`, and mend what is left."
        raise Failed(seen, remedy, line=findings[0]["location"]["row"])
    if not root:
        return f"Ruff finds no mistake. Style is checked {OUTSIDE}."
    if _run("ruff", ["format", "--no-cache", "--check", *rules, path], root).returncode:
        raise Failed("It is not laid out as Ruff would.", f"Run `ruff format {path.name}`.")
    return "Ruff finds nothing."


def types(candidate: Candidate) -> str:
    path = candidate.source.path
    if not (root := _checkout_of(path)):
        return f"They are checked {OUTSIDE}."
    options = ["--strict", "--no-pretty", "--no-color-output", "--follow-imports=silent"]
    found = _run("mypy", [*options, "--cache-dir", ".mypy_cache/check", path], root)
    if errors := re.findall(rf"{re.escape(path.name)}:(\d+): error: (.*)", found.stdout):
        seen = "\n".join(message for _, message in errors[:5])
        remedy = "Mend the annotations. Wrap a NumPy result in `float()`, or annotate a variable."
        raise Failed(seen, remedy, line=int(errors[0][0]))
    return "mypy finds nothing."


def _checkout_of(path: Path) -> Path | None:
    """The top folder of the checkout among whose measures or summaries the file lies."""
    for pattern, depth in ("src/measures/*/*.py", 3), ("src/summaries/*.py", 2):
        if path.match(pattern) and (path.parents[depth] / SETTINGS).is_file():
            return path.parents[depth]
    return None


def _run(
    tool: str, arguments: list[str | Path], root: Path | None
) -> "subprocess.CompletedProcess[str]":
    if not importlib.util.find_spec(tool):
        raise InputError(f'The checks need {tool}. Run `pip install -e ".[contribute]"`.')
    command = [sys.executable, "-m", tool, *arguments]
    try:
        done = subprocess.run(
            command, cwd=root, capture_output=True, encoding="utf-8", timeout=TOOL_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"{tool} did not end within {TOOL_SECONDS} s.") from error
    if done.returncode not in (0, 1):
        raise InputError(f"{tool} could not run: {(done.stderr or done.stdout).strip():.500}")
    return done


LINT = (lint, types)
