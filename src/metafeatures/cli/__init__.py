"""The `metafeatures` command.

A module in a `commands` folder is the sub-command of that name. The first line of its docstring
is its help, and it defines `add_arguments(parser)` and `run(args)`. Only the one that runs is
imported, which keeps `--help` instant.
"""

import argparse
import ast
import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from metafeatures.errors import InputError

COMMAND_PACKAGES = ("metafeatures.cli", "metafeatures.validation")
BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    args = _parser(argv[0] if argv else None).parse_args(argv)
    _show_notices()
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except InputError as error:
        print(f"metafeatures: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As in `metafeatures list | head`; Python flushes again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    return status


def _show_notices() -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("metafeatures").setLevel(logging.INFO)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="metafeatures",
        description="Turn tables into meta-features, and judge new measures.",
    )
    parser.add_argument("--version", action="version", version=_version(chosen))
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module, docstring in sorted(_commands()):
        subparser = subparsers.add_parser(
            name,
            help=docstring.partition("\n")[0],
            description=docstring,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name == chosen:
            command = importlib.import_module(module)
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser


def _commands() -> Iterator[tuple[str, str, str]]:
    for package in COMMAND_PACKAGES:
        spec = importlib.util.find_spec(package)
        assert spec is not None
        for path in Path(str(spec.origin)).parent.glob("commands/[!_]*.py"):
            docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
            yield path.stem.replace("_", "-"), f"{package}.commands.{path.stem}", docstring


def _version(chosen: str | None) -> str:
    if chosen != "--version":  # Reading package metadata would slow every other call.
        return ""
    from importlib.metadata import version

    return f"metafeatures {version('metafeatures')}"
