"""Rebuild the reference meta-dataset, or resume doing so."""

import argparse

STEPS = ("tasks", "tables", "scores", "values")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--step",
        action="append",
        choices=STEPS,
        help="choose the tasks, cache their tables, score the learners, or compute the measures "
        "(repeatable; default: all, in that order)",
    )
    parser.add_argument(
        "--track", action="append", metavar="NAME", help="score or measure only this (repeatable)"
    )
    parser.add_argument(
        "--measures", default="all", metavar="A,B", help="compute only these measures' values"
    )
    parser.add_argument("--force", action="store_true", help="compute stored results again")
    parser.add_argument(
        "--jobs",
        "-j",
        type=int,
        default=-1,
        metavar="N",
        help="worker processes (default: all cores)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")


def run(args: argparse.Namespace) -> int:
    import pandas as pd

    from metafeatures.errors import unknown_name
    from metafeatures.metadataset import BuildOptions

    from ..reference import build, load_reference
    from ..reference.reference import cache_folder, reference_folder
    from ..reference.selection import TASK_TYPES

    folder, steps = reference_folder(), args.step or STEPS
    store = cache_folder() / "reference.sqlite"
    options = BuildOptions(store, args.jobs, force=args.force, client=args.scheduler)
    known = {*TASK_TYPES} if "tasks" in steps else {*load_reference(folder).manifest}
    for track in set(args.track or ()) - known:
        raise unknown_name("track", track, sorted(known))

    if "tasks" in steps:
        build.build_tasks(folder, options)
    reference = load_reference(folder)
    reference.cache_tables()
    for track in args.track or reference.manifest:
        if "scores" in steps and track in TASK_TYPES:
            build.build_scores(folder, track, options)
        if "values" in steps:
            build.build_values(folder, track, options, args.measures.split(","))

    reference = load_reference(folder)
    counts = {
        name: {
            "tasks": len(meta.tasks),
            "audit": meta.audit.sum(),
            "families": meta.families.nunique(),
            "learners": meta.scores.shape[1],
            "measures": len(meta.measures),
        }
        for name, meta in reference.tracks.items()
    }
    print(f"Reference {reference.version}" if counts else "No track has scores yet.")
    if counts:
        print(pd.DataFrame(counts).T.to_string())
    return 0
