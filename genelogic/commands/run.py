"""`genelogic run`: an experiment from a YAML file."""

import argparse
import sys
from pathlib import Path

from genelogic.options import positive_integer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config",
        metavar="CONFIG",
        help="a YAML file, or a packaged one: quickstart, gn/ablation...",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="run folder (default: runs/CONFIG)")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a value of the file, as in --set protocol.folds=5",
    )
    parser.add_argument("--jobs", type=positive_integer, metavar="N", help="default: all cores")


def run(arguments: argparse.Namespace) -> None:
    from joblib import cpu_count

    import experiments

    out = arguments.out or Path("runs", Path(arguments.config).stem)
    jobs = min(arguments.jobs or cpu_count(), cpu_count())
    experiments.print_results(experiments.run(arguments.config, arguments.set, out=out, jobs=jobs))
    print(f"\nReport: {out / 'report.html'}", file=sys.stderr)
