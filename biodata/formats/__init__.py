"""Documents in and out. A format is known by its content, and readers stream."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO

from biodata.document import Document
from biodata.errors import InputError, unknown
from biodata.files import StrPath, open_bytes
from biodata.formats import pubtator, rows
from biodata.formats.plain import from_text

__all__ = ["OUTPUT_FORMATS", "from_text", "is_ign_folder", "read_documents", "write_documents"]

OUTPUT_FORMATS = ("pubtator", "bioc-xml", "bioc-json", "jsonl", "tsv", "html", "text")
IGN_FOLDERS = ("text", "annotations")

# Modules are imported when their format is met, so that only XML pays for lxml.
_SIGNATURES = {
    "xml": re.compile(r"\A\s*<[?!A-Za-z]"),
    "bioc_json": re.compile(r'\A\s*(?:\{\s*["}]|\[\s*[\[\]{])'),
    "pubtator": pubtator.TEXT_LINE,
}
# Taken for plain text, these would come out as one long article.
_UNREAD = {
    "MEDLINE": re.compile(r"^PMID- ", re.M),
    "RIS": re.compile(r"^TY  - ", re.M),
    "BioC with other text before it": re.compile(r'"passages"\s*:|<collection>'),
    "PDF": re.compile(r"\A%PDF-"),
    "a table": re.compile(r'\A"?(?:pmid|id|title)"?[,;\t]', re.I),
}


def read_documents(path: StrPath, *, annotations: bool = True) -> Iterator[Document]:
    """Read PubTator, BioC XML, BioC JSON, JATS or plain text, gzipped or not.

    `-` is standard input, and a folder may be in the IGN corpus's layout. With
    `annotations=False` only the text is read: the file's annotations may be faulty, and an empty
    file is an empty article.
    """
    if is_ign_folder(path):
        yield from _module("ign").read_folder(Path(path), annotations)
        return
    with open_bytes(path) as stream:
        head = stream.peek().decode("utf-8-sig", errors="replace").replace("\r", "\n")
        if annotations and not head.strip():
            raise InputError("there is no text to read", path)
        yield from _module(_format_of(head, path)).read(stream, path, annotations)


def is_ign_folder(path: StrPath) -> bool:
    return all((Path(path) / part).is_dir() for part in IGN_FOLDERS)


def write_documents(
    documents: Iterable[Document],
    out: IO[str],
    format: str = "pubtator",
    *,
    details: Sequence[str] = ("symbol",),
) -> None:
    """Write each document as it arrives. `details` are the extra columns of `tsv`."""
    if format not in OUTPUT_FORMATS:
        raise InputError(unknown("format", format, OUTPUT_FORMATS))
    if format == "tsv":
        rows.write_tsv(documents, out, details)
    elif format == "jsonl":
        rows.write_jsonl(documents, out)
    else:
        _module(format.replace("-", "_")).write(documents, out)


def _format_of(head: str, path: StrPath) -> str:
    for name, signature in _SIGNATURES.items():
        if signature.search(head):
            return name
    for name, signature in _UNREAD.items():
        if signature.search(head):
            raise InputError(f"this is {name}; give PubTator, BioC, JATS or plain text", path)
    return "plain"


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
