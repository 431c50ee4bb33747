"""Plain text: one article, with or without a title on its first line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from biodata.document import Document
from biodata.errors import InputError
from biodata.files import StrPath, decoded
from biodata.formats.records import MAX_DOCUMENT

_LONGEST_TITLE = 400
_WIDEST_WRAP = 120


def read(stream: IO[bytes], file: StrPath, annotations: bool) -> Iterator[Document]:
    with decoded(stream, file) as lines:
        text = lines.read(MAX_DOCUMENT + 1)
    if len(text) > MAX_DOCUMENT:
        raise InputError(f"a document is limited to {MAX_DOCUMENT:,} characters", file)
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save it as UTF-8", file)
    name = Path(Path(file).name.removesuffix(".gz")).stem
    yield from_text(text, "stdin" if file == "-" else re.sub(r"\s", "_", name))


def from_text(text: str, id: str = "text") -> Document:
    """The first line is a title unless the text merely wraps there."""
    first, _, rest = text.strip().partition("\n")
    second = rest.partition("\n")[0].strip()
    stands_apart = not second or len(second) > _WIDEST_WRAP or first.rstrip().endswith((".", "?"))
    if rest and len(first) <= _LONGEST_TITLE and stands_apart:
        return Document.from_abstract(id, first.strip(), rest.strip())
    return Document.from_parts(id, [("abstract", text.strip())])
