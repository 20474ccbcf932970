"""``liois reproduce``: run the stored experiments."""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from liois.experiments import Study

FILTERS = {"dataset": "sets", "method": "methods", "seed": "seeds"}
FAILURES_SHOWN = 10
EXAMPLES = """examples:
  liois reproduce --list
  liois reproduce table2 --sets house --seeds 0 1 --out my-results
  liois reproduce table2 --methods LIoIS --redo
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options of ``liois reproduce``."""
    parser.description = (
        "Run the book's experiments and write one row per trial. Trials that are already stored\n"
        "are kept, so the same command resumes an interrupted run and retries failed trials."
    )
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("experiments", nargs="*", metavar="EXPERIMENT", help="default: all of them")
    add("--list", action="store_true", help="list the experiments, and the settings of any named")
    add("--sets", nargs="+", metavar="SET", help="only these data sets")
    add("--methods", nargs="+", metavar="METHOD", help="only these methods")
    add("--seeds", nargs="+", type=int, metavar="SEED", help="only these seeds")
    add("--redo", action="store_true", help="discard the selected trials' rows and run them again")
    add("--prune", action="store_true", help="discard stored trials that are no longer planned")
    add("--live", action="store_true", help="only store the live check's continuous values again")
    add("--dry-run", action="store_true", help="count the selected trials and stop")
    add(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="default: book/results in a checkout, otherwise liois-results",
    )
    add("--jobs", type=int, default=-1, metavar="N", help="trials at once (default: one per core)")
    add(
        "--dask",
        metavar="ADDRESS",
        help="run on the Dask scheduler at ADDRESS, or start a cluster here with 'local'",
    )
    add("--quiet", action="store_true", help="no progress bar")


def run(args: argparse.Namespace) -> int:
    """Run the chosen experiments, and return 1 if any trial failed."""
    # Imported here so that `liois --help` does not wait for the numerical libraries.
    from liois.experiments import get_study, run_study, store_live, study_names

    if args.jobs == 0 or args.jobs < -1:
        raise ValueError("--jobs must be a positive number, or -1 for one per core.")
    studies = {name: get_study(name) for name in args.experiments or study_names()}
    if args.list:
        width = max(map(len, studies))
        for name, study in studies.items():
            print(f"{name:{width}}  {len(study.keys):5} trials  {study.description}")
            for setting, value in study.settings.items() if args.experiments else ():
                print(f"  {setting}: {value}")
        return 0

    filters = {c: values for c, option in FILTERS.items() if (values := getattr(args, option))}
    plan = _plan(studies, filters, named=bool(args.experiments))
    failed = False
    if args.dry_run:
        for name, keys in plan.items():
            print(f"{name}: {len(keys or studies[name].keys)} trials selected")
        return 0
    if args.live:
        for name, keys in plan.items():
            try:
                print(f"{name}: {store_live(name, keys=keys, folder=args.out)} live trials stored")
            except AssertionError as error:
                failed = True
                print(error, file=sys.stderr)
        return int(failed)
    with _cluster(args.dask, args.jobs):
        for name, keys in plan.items():
            try:
                report = run_study(
                    name,
                    keys=keys,
                    folder=args.out,
                    jobs=args.jobs,
                    redo=args.redo,
                    prune=args.prune,
                    progress=not args.quiet,
                )
            except BrokenExecutor as error:
                raise RuntimeError(
                    f"A worker of {name} died, perhaps for lack of memory. Finished trials are "
                    "stored: resume with fewer --jobs."
                ) from error
            print(
                f"{name}: {report.ran} run, {len(report.failures)} failed, "
                f"{report.kept} already stored, in {report.path}"
            )
            for key, message in report.failures[:FAILURES_SHOWN]:
                print(f"  failed {key}: {message}", file=sys.stderr)
            if len(report.failures) > FAILURES_SHOWN:
                print("  The other failures are in the trial_error column.", file=sys.stderr)
            failed |= bool(report.failures)
    return int(failed)


def _plan(studies: dict[str, "Study"], filters: dict[str, Any], named: bool) -> dict[str, Any]:
    """Choose each study's trials, or None for all, refusing a filter that cannot be honoured."""
    if not filters:
        return dict.fromkeys(studies)
    for column, values in filters.items():
        known = {key[column]: None for s in studies.values() for key in s.keys if column in key}
        if not known:
            raise ValueError(f"--{FILTERS[column]} does not apply to {', '.join(studies)}.")
        if unknown := [value for value in values if value not in known]:
            raise ValueError(
                f"No trial has the {column} {unknown[0]!r}. "
                f"Choose from: {', '.join(map(str, known))}."
            )
    plan = {
        name: keys
        for name, study in studies.items()
        if set(filters) <= set(study.key_columns) and (keys := study.select(**filters))
    }
    left_out = [name for name in studies if name not in plan]
    if not plan or (named and left_out):
        raise ValueError(f"No trial of {', '.join(left_out)} matches all the filters.")
    return plan


@contextmanager
def _cluster(address: str | None, jobs: int) -> Iterator[None]:
    """Send joblib's work to a Dask cluster, if one is asked for."""
    if address is None:
        yield
        return
    from joblib import cpu_count, parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise ValueError("--dask needs the 'distributed' package: install it first.") from error
    if address == "local":
        workers = jobs if jobs > 0 else cpu_count()
        client = Client(n_workers=workers, threads_per_worker=1, dashboard_address=None)
    else:
        client = Client(address)
    with client, parallel_config("dask"):
        yield
