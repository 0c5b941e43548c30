"""Build the wheel of a release, and print its path.

The tag must be that of the package's version, and the curated set must be frozen.
"""

import argparse
from pathlib import Path

from ..finding import find_project
from ..github.api import connect
from ..github.clone import Clone
from ..releasing import build_release, require_installed_checkout


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tag", metavar="TAG", help="such as v0.1.0")
    parser.add_argument(
        "--output", type=Path, default=Path("dist"), metavar="FOLDER", help="default: dist"
    )
    parser.add_argument("--publish", action="store_true", help="make the release on GitHub")


def run(args: argparse.Namespace) -> int:
    project = find_project()
    require_installed_checkout(project)
    wheel, notes = build_release(project, args.tag, args.output)
    print(wheel)
    if args.publish:
        with connect(Clone(project.root)) as github:
            print(github.publish(args.tag, notes, wheel))
    return 0
