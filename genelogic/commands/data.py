"""`genelogic data build`: compile upstream files into a knowledge base."""

import argparse
import sys
from pathlib import Path

from biodata.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    summary = "compile NCBI Gene, UniProt, GO and interaction files into a knowledge base"
    build = actions.add_parser("build", help=summary, description=summary)
    build.add_argument("files", nargs="*", type=Path, metavar="FILE", help="known by content")
    build.add_argument(
        "--recipe",
        help="in place of FILEs, a set under GENELOGIC_DATA: compact, human or human-mouse-fly",
    )
    build.add_argument(
        "--taxa",
        type=_taxa,
        default=(),
        metavar="TAXID,...",
        help="organisms to keep (default: all in the FILEs)",
    )
    build.add_argument("-o", "--output", type=Path, required=True, metavar="KB.npz")
    build.add_argument("--force", action="store_true", help="replace the output if it exists")


def run(arguments: argparse.Namespace) -> None:
    from biodata.kb.build import build, build_recipe

    if bool(arguments.files) == bool(arguments.recipe) or (arguments.recipe and arguments.taxa):
        raise InputError("give either FILEs, with --taxa if you wish, or --recipe alone")
    if arguments.output.exists() and not arguments.force:
        raise InputError("exists already; add --force to replace it", arguments.output)
    if arguments.recipe:
        kb = build_recipe(arguments.recipe, _announce)
    else:
        kb = build(arguments.files, taxa=arguments.taxa, on_file=_announce)
    kb.save(arguments.output)
    print(
        f"{arguments.output}: {len(kb):,} genes, {len(kb.names.text):,} names, "
        f"{len(kb.data) / 1e6:.1f} MB",
        file=sys.stderr,
    )


def _announce(path: Path, format: str) -> None:
    print(f"reading {path.name} ({format})", file=sys.stderr)


def _taxa(text: str) -> set[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(part.isdecimal() for part in parts):
        raise argparse.ArgumentTypeError("expected NCBI taxonomy IDs, such as 9606,10090")
    return set(map(int, parts))
