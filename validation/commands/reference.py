"""Rebuild the reference meta-dataset, or resume doing so."""

import argparse

STEPS = ("tasks", "tables", "scores", "values", "rules")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--step",
        action="append",
        choices=STEPS,
        help="choose the tasks, cache their tables, score the learners, compute the measures, or "
        "learn the encoder rules (repeatable; default: all, in that order)",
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

    from metafeatures.data import reference_folder
    from metafeatures.encoders.names import TRACK as ENCODERS
    from metafeatures.errors import unknown_name
    from metafeatures.metadataset import BuildOptions

    from ..reference import build, load_reference
    from ..reference.encoders.build import build_encoder_scores, build_rules
    from ..reference.reference import cache_folder
    from ..reference.selection import TASK_TYPES

    folder, steps = reference_folder(), args.step or STEPS
    store = cache_folder() / "reference.sqlite"
    options = BuildOptions(store, args.jobs, force=args.force, client=args.scheduler)
    known: set[str] = {*(TASK_TYPES if "tasks" in steps else load_reference(folder).manifest)}
    if "classification" in known:  # The encoders track takes its tasks from there.
        known.add(ENCODERS)
    for track in set(args.track or ()) - known:
        raise unknown_name("track", track, sorted(known))

    if "tasks" in steps:
        build.build_tasks(folder, options)
    reference = load_reference(folder)
    reference.cache_tables()
    for track in sorted(args.track or known & {*reference.manifest, ENCODERS}):
        if "scores" in steps and track in TASK_TYPES:
            build.build_scores(folder, track, options)
        if "scores" in steps and track == ENCODERS:
            build_encoder_scores(folder, options)
        if "values" in steps:
            build.build_values(folder, track, options, args.measures.split(","))
        if "rules" in steps and track == ENCODERS:
            build_rules(folder)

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
