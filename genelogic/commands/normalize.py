"""`genelogic normalize`: link the gene mentions in articles to Entrez Gene IDs."""

import argparse
import sys
from pathlib import Path

from biodata.errors import InputError
from biodata.formats import OUTPUT_FORMATS, read_documents, write_documents
from genelogic.options import positive_integer
from genelogic.output import STANDARD_STREAM, opened

_FORMAT_BY_SUFFIX = {".xml": "bioc-xml", ".json": "bioc-json", ".jsonl": "jsonl", ".tsv": "tsv"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="PubTator, BioC or plain text, known by content (default: standard input)",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--to", choices=OUTPUT_FORMATS, help="default: by the suffix of FILE, or else pubtator"
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the packaged model")
    parser.add_argument(
        "--jobs", type=positive_integer, metavar="N", help="default: one for each core"
    )


def run(arguments: argparse.Namespace) -> None:
    if not arguments.inputs and sys.stdin.isatty():
        raise InputError("give a file to read, or pipe text in")
    inputs = arguments.inputs or [STANDARD_STREAM]
    for name in inputs:
        if name != STANDARD_STREAM and not Path(name).exists():
            raise InputError("no such file", name)
    output = arguments.output or STANDARD_STREAM
    format = arguments.to or _FORMAT_BY_SUFFIX.get(Path(output).suffix, "pubtator")

    with opened(output, inputs) as out:
        import gn

        documents = (each for name in inputs for each in read_documents(name, annotations=False))
        model = arguments.model or gn.PACKAGED_MODEL
        write_documents(gn.normalize_documents(documents, model, arguments.jobs), out, format)
