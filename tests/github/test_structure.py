import pytest

from metafeatures.validation.finding import find_project
from metafeatures.validation.github.change import Module, Refused, classify
from metafeatures.validation.github.clone import Clone

from .stand_in import git
from .world import measure_path

NEW, OLD = measure_path("fresh"), measure_path("nr_attr")


def kind(world, base="upstream/main"):
    change = classify(Clone(world.work), find_project(world.work), base, "HEAD")
    if isinstance(change, Module):
        return f"{'new' if change.old_text is None else 'fixed'} {change.key}"
    return "refused" if isinstance(change, Refused) else "review"


def test_what_each_change_is(world):
    for files, expected in [
        ({NEW: ""}, "new measure fresh"),
        ({"src/measures/new_group/fresh.py": ""}, "new measure fresh"),
        ({"src/summaries/nr_attr.py": ""}, "new summary nr_attr"),
        ({OLD: ""}, "fixed measure nr_attr"),
        ({OLD: "", "tests/test_it.py": "", "README.md": ""}, "fixed measure nr_attr"),
        ({NEW: "", measure_path("second"): ""}, "refused"),
        ({NEW: "", OLD: ""}, "refused"),
        ({NEW: "", "README.md": ""}, "refused"),
        ({NEW: "", OLD: None}, "refused"),
        ({"src/measures/other/nr_attr.py": ""}, "refused"),
        ({measure_path("Fresh"): ""}, "refused"),
        ({measure_path("@all\n::error::x"): ""}, "refused"),
        ({"src/measures/_hidden/fresh.py": ""}, "refused"),
        ({NEW: "#" * 100_001}, "refused"),
        ({OLD: None, "src/measures/other/nr_attr.py": ""}, "review"),
        ({OLD: None}, "review"),
        ({OLD: "", "validation/trials/judge.py": ""}, "review"),
        ({OLD: "", measure_path("nr_inst"): ""}, "review"),
        ({"docs/src/summaries/fresh.py": ""}, "review"),
    ]:
        world.push("change", files)
        assert kind(world) == expected, files


def test_a_link_is_no_module(world):
    git(world.work, "fetch", "upstream")
    (world.work / NEW).symlink_to("nr_attr.py")
    git(world.work, "add", "--all")
    git(world.work, "commit", "--message=Link")
    assert kind(world) == "refused"


@pytest.mark.parametrize(
    ("landed", "expected"), [("README.md", "new measure fresh"), (NEW, "refused")]
)
def test_a_branch_that_is_behind_is_judged_by_its_merge(world, landed, expected):
    world.push("behind", {NEW: "# Ours.\n"})
    world.land({landed: "# Theirs.\n"})
    git(world.work, "fetch", "upstream")
    git(world.work, "checkout", "behind")
    assert kind(world) == expected


def test_the_addresses_of_remotes(world):
    clone = Clone(world.work)
    for url, expected in [
        ("https://example.org/a/b.git", ("example.org", "a/b")),
        ("https://user:secret@example.org/a/b.c/", ("example.org", "a/b.c")),
        ("git@example.org:a/b.git", ("example.org", "a/b")),
        ("git@example.org:42/b.git", ("example.org", "42/b")),
        ("ssh://git@example.org:22/a/b", ("example.org", "a/b")),
        ("/srv/a/b.git", None),
        ("folder/a/b.git", None),
    ]:
        git(world.work, "config", "remote.named.url", url)
        assert clone.address("named") == expected
