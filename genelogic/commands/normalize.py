"""`genelogic normalize`: link the gene mentions in articles to Entrez Gene IDs."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from biodata import explanation
from biodata.document import HUMAN, Document
from biodata.errors import InputError
from biodata.formats import OUTPUT_FORMATS, is_ign_folder, read_documents, write_documents
from biodata.formats.plain import name_of
from genelogic.options import Once, positive_integer
from genelogic.output import STANDARD_STREAM, opened, say

_IGN = "ign"
_FORMAT_BY_SUFFIX = {
    ".xml": "bioc-xml",
    ".json": "bioc-json",
    ".jsonl": "jsonl",
    ".tsv": "tsv",
    ".html": "html",
    ".htm": "html",
    ".pubtator": "pubtator",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="PubTator, BioC, JATS or plain text, known by content (default: standard input)",
    )
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add(
        "--to",
        choices=(*OUTPUT_FORMATS, _IGN),
        help="default: by the suffix of FILE, or else pubtator (text with --explain)",
    )
    add("--explain", action="store_true", help="give each link's formulas and runners-up")
    add("--species", default="human", metavar="human|all|TAXID,...", help="default: human")
    add("--kb", action=Once, metavar="KB.npz", help="other species' genes, from `data build`")
    add("--names", action=Once, metavar="FILE", help="your own gene names: `TP53: p53, LFS1`")
    add("--model", type=Path, metavar="DIR", help="default: the packaged model")
    add("--jobs", type=positive_integer, metavar="N", help="default: one for each core")


def run(arguments: argparse.Namespace) -> None:
    inputs, output = _inputs(arguments.inputs), arguments.output or STANDARD_STREAM
    default = "text" if arguments.explain else "pubtator"
    format = arguments.to or _FORMAT_BY_SUFFIX.get(Path(output).suffix.lower(), default)
    if not arguments.to and Path(output).suffix.lower() in (".csv", ".xlsx"):
        raise InputError("there is no such output format; for a spreadsheet use .tsv", output)
    if arguments.explain and format == "pubtator":
        raise InputError("PubTator has no room for explanations; use --to text, html, jsonl or tsv")
    if format == _IGN:
        _write_ign(_linked(inputs, arguments), output)
        return
    columns = ["symbol", "probability"]
    columns += ["taxon"] * (arguments.species != "human")
    columns += explanation.FIELDS * arguments.explain
    with opened(output, [*inputs, *filter(None, (arguments.kb, arguments.names))]) as out:
        write_documents(_linked(inputs, arguments), out, format, details=columns)


def _inputs(names: Sequence[str]) -> Sequence[str]:
    if not names and sys.stdin.isatty():
        raise InputError("give a file to read, or pipe text in")
    for name in names:
        if name != STANDARD_STREAM and not Path(name).exists():
            hint = "; to link a text itself, pipe it in" if " " in name else ""
            raise InputError(f"no such file{hint}", name)
        if Path(name).is_dir() and not is_ign_folder(name):
            raise InputError(f"is a folder; give its files, as in {Path(name) / '*'}", name)
    return names or [STANDARD_STREAM]


def _documents(inputs: Sequence[str]) -> Iterator[Document]:
    """An article that states no ID is named after its file, so two such files need two names."""
    named_after: dict[str, str] = {}
    for name in inputs:
        for document in read_documents(name, annotations=False):
            own = name_of(name)
            if (
                document.id == own
                and not document.pmid
                and named_after.setdefault(own, name) != name
            ):
                raise InputError(f"has the same name as {named_after[own]}; rename one", name)
            yield document


def _linked(inputs: Sequence[str], arguments: argparse.Namespace) -> Iterator[Document]:
    import gn

    linked = gn.normalize_documents(
        _documents(inputs),
        arguments.model or gn.PACKAGED_MODEL,
        arguments.jobs,
        species=arguments.species,
        kb=arguments.kb,
        names=arguments.names,
        explain=arguments.explain,
    )
    return _counted(linked, arguments.species)


def _counted(documents: Iterator[Document], species: str) -> Iterator[Document]:
    """A closing line tells an input with no text from one with no genes."""
    articles = links = empty = 0
    for document in documents:
        articles += 1
        links += len(document.annotations)
        empty += not document.text.strip()
        yield document
    counts = f"{links:,} link{'s' * (links != 1)} in {articles:,} article{'s' * (articles != 1)}"
    if empty:
        counts += f", {empty:,} with no text"
    if not links and articles > empty and species == "human":
        counts += "; only human genes are linked unless --species says otherwise"
    say(counts)


def _write_ign(documents: Iterator[Document], output: str) -> None:
    import gn
    from biodata.formats.ign import write_folder

    if output == STANDARD_STREAM:
        raise InputError("the IGN layout is a folder; name a new one with -o")
    write_folder(map(gn.with_abbreviations, map(_with_taxa, documents)), Path(output))


def _with_taxa(document: Document) -> Document:
    """A link that states no organism is to a human gene."""
    links = document.annotations
    return document.with_annotations(
        replace(a, details={"taxon": HUMAN, **a.details}) for a in links
    )
