"""What the site takes from a clone of the repository: its files, and who added each."""

from functools import cached_property
from pathlib import Path

from metafeatures.errors import require_extra

MANUAL_FILES = ("*.md", "LICENSE", "docs/**/*", "benchmarks/*", "examples/**/*")


class Checkout:
    """The repository's folder. It may be a bare copy of the files, without git's history."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        has_history = (self.root / ".git").exists()
        self._git = require_extra("git", "site").Git(self.root) if has_history else None

    @cached_property
    def files(self) -> list[str]:
        """The paths of the project's own files: none that git ignores, or that leads outside."""
        if self._git is None:
            found = (path for pattern in MANUAL_FILES for path in self.root.glob(pattern))
            names = [path.relative_to(self.root).as_posix() for path in found]
        else:
            names = self._git.ls_files("-z", "-co", "--exclude-standard").split("\0")
        paths = {name: (self.root / name).resolve() for name in sorted(names)}
        return [n for n, path in paths.items() if path.is_relative_to(self.root) and path.is_file()]

    @cached_property
    def authors(self) -> dict[str, str]:
        """Who added each file under `src`, through any moves."""
        # A shallow clone would credit everything to its oldest commit.
        if self._git is None or self._git.rev_parse("--is-shallow-repository") == "true":
            return {}
        changes = "--reverse", "--find-renames", "--diff-filter=AR", "--name-status"
        log = self._git.log(*changes, "--format=%x00%aN", "--", "src", with_exceptions=False)
        authors: dict[str, str] = {}
        for commit in log.split("\0")[1:]:
            author, *lines = commit.split("\n")
            for change, *paths in (line.split("\t") for line in lines if line):
                authors[paths[-1]] = author if change == "A" else authors.get(paths[0], author)
        return authors


def find_checkout() -> Checkout | None:
    """The clone that holds the working folder, or else the one that the package runs from."""
    places = [Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]]
    return next((Checkout(place) for place in places if (place / "src/measures").is_dir()), None)
