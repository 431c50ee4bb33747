"""`genelogic normalize`: link the gene mentions in articles to Entrez Gene IDs."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from biodata.errors import InputError
from biodata.formats import OUTPUT_FORMATS, read_documents, write_documents

_STANDARD_STREAM = "-"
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
    parser.add_argument("--jobs", type=_positive, metavar="N", help="default: one for each core")


def run(arguments: argparse.Namespace) -> None:
    if not arguments.inputs and sys.stdin.isatty():
        raise InputError("give a file to read, or pipe text in")
    inputs = arguments.inputs or [_STANDARD_STREAM]
    for name in inputs:
        if name != _STANDARD_STREAM and not Path(name).exists():
            raise InputError("no such file", name)
    output = arguments.output or _STANDARD_STREAM
    format = arguments.to or _FORMAT_BY_SUFFIX.get(Path(output).suffix, "pubtator")

    with _opened(output, inputs) as out:
        import gn

        documents = (each for name in inputs for each in read_documents(name, annotations=False))
        model = arguments.model or gn.PACKAGED_MODEL
        write_documents(gn.normalize_documents(documents, model, arguments.jobs), out, format)


@contextmanager
def _opened(output: str, inputs: Sequence[str]) -> Iterator[IO[str]]:
    """A file gets its name only once it is complete, so a failed run leaves the old one."""
    path = Path(output)
    if output == _STANDARD_STREAM:
        yield sys.stdout
    elif path.exists() and not path.is_file():
        with path.open("w", encoding="utf-8") as device:
            yield device
    elif not path.parent.is_dir():
        raise InputError("no such folder", path.parent)
    else:
        if path.exists():
            if any(path.samefile(name) for name in inputs if name != _STANDARD_STREAM):
                raise InputError("is also an input; choose another output", path)
            print(f"replacing {path}", file=sys.stderr)
        partial = path.resolve().with_name(f".{path.name}.{os.getpid()}.partial")
        try:
            with partial.open("w", encoding="utf-8", newline="\n") as file:
                yield file
            partial.replace(path.resolve())
        finally:
            partial.unlink(missing_ok=True)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a whole number of 1 or more")
    return int(text)
