"""The public functions, classes and commands, each of which gets a reference page."""

import argparse
import importlib
import inspect
import pkgutil
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from metafeatures.cli import load_command
from metafeatures.cli.table import Command

PACKAGES = ("metafeatures", "metafeatures.validation")
OTHERS = (
    "metafeatures.encoders.predict_encoder_scores",
    "metafeatures.files.read_table",
    "metafeatures.metabags.RowMetaFeatures",
    "metafeatures.metadataset.BuildOptions",
    "metafeatures.metadataset.MetaDataset",
    "metafeatures.metadataset.TaskTable",
    "metafeatures.metadataset.add_values",
    "metafeatures.metadataset.score_tasks",
    "metafeatures.metadataset.similarity.Neighbourhood",
    "metafeatures.validation.reference.load_reference",
)
"""What the manual uses beyond the names of `PACKAGES`."""


class Member(NamedTuple):
    """A function or a class, by the name under which it is imported."""

    path: str
    is_class: bool
    headline: str
    home: str
    """The module that defines it."""


class Usage(NamedTuple):
    """A command's help. Each option is its spellings and its meaning, in titled groups."""

    description: str
    synopsis: str
    groups: dict[str, list[tuple[str, str]]]


def public_members() -> list[Member]:
    return list(_members([*(path for name in PACKAGES for path in _exports(name)), *OTHERS]))


def toolkit_members() -> dict[str, list[Member]]:
    """What `metafeatures.shared` offers, under the names of the parts that define it."""
    parts = defaultdict(list)
    for member in _members(_exports("metafeatures.shared")):
        part = member.home.removeprefix("metafeatures.").removeprefix("shared.").partition(".")[0]
        parts[part.replace("_", " ").capitalize()].append(member)
    return dict(sorted(parts.items()))


def command_usage(command: Command) -> Usage:
    parser = load_command(command)[1]
    groups = {
        (group.title or "").capitalize(): [
            (_spellings(action), _meaning(action))
            for action in group._group_actions
            if action.help != argparse.SUPPRESS and action.dest != "help"
        ]
        for group in parser._action_groups
    }
    synopsis = " ".join(parser.format_usage().split()[1:])
    return Usage(parser.description or "", synopsis, {t: g for t, g in groups.items() if g})


def _exports(package: str) -> list[str]:
    names = sorted(importlib.import_module(package).__all__, key=str.lower)
    return [f"{package}.{name}" for name in names]


def _members(paths: list[str]) -> Iterator[Member]:
    for path in paths:
        package, _, name = path.rpartition(".")
        member = pkgutil.resolve_name(f"{package}:{name}")
        if inspect.isclass(member) or inspect.isfunction(inspect.unwrap(member)):
            headline = (inspect.getdoc(member) or "").partition("\n\n")[0]
            yield Member(path, inspect.isclass(member), headline, member.__module__)


def _spellings(action: argparse.Action) -> str:
    choices = action.choices and "|".join(map(str, action.choices))
    value = "" if action.nargs == 0 else str(action.metavar or choices or action.dest.upper())
    return ", ".join(f"{flag} {value}".strip() for flag in action.option_strings or [""])


def _meaning(action: argparse.Action) -> str:
    words = (action.help or "") % vars(action)
    has_default = isinstance(action.default, str) and "default" not in words
    return f"{words} (default: {action.default})" if has_default else words
