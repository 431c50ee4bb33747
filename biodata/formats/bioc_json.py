"""BioC JSON, a document at a time: a collection, PubTator3's wrapper, a list, or one per line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from biodata.document import Document
from biodata.errors import InputError
from biodata.files import StrPath, decoded
from biodata.formats.bioc import COLLECTION, from_document, to_document

MAX_RECORD = 64_000_000
_CHUNK = 1 << 20
_LIST_START = re.compile(r'"(?:documents|PubTator3)"\s*:\s*\[')
_SEPARATOR = re.compile(r"[\s,]*")


def read(stream: IO[bytes], file: StrPath, annotations: bool) -> Iterator[Document]:
    with decoded(stream, file) as text:
        for line, node in _Scanner(text, file).values():
            if not isinstance(node, dict) or "passages" not in node:
                raise InputError('expected a BioC document, with "id" and "passages"', file, line)
            yield to_document(node, file, line, annotations)


class _Scanner:
    """Decodes the items of the list of documents without holding the whole file."""

    def __init__(self, stream: IO[str], file: StrPath) -> None:
        self.stream, self.file = stream, file
        self.buffer, self.position, self.line = stream.read(_CHUNK), 0, 1

    def values(self) -> Iterator[tuple[int, Any]]:
        while self._next_character():
            opening = _LIST_START.search(self.buffer, self.position, self.position + _CHUNK)
            if not opening and self._next_character() != "[":
                yield self.line, self._value()
                continue
            is_wrapped = bool(opening)
            self._advance(opening.end() if opening else self.position + 1)
            while self._next_character() != "]":
                yield self.line, self._value()
            self._advance(self.position + 1)
            if is_wrapped:
                self._skip_rest_of_collection()

    def _skip_rest_of_collection(self) -> None:
        while (character := self._next_character()) != "}":
            if character == ":":
                self._advance(self.position + 1)
            else:
                self._value()
        self._advance(self.position + 1)

    def _value(self) -> Any:
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self.buffer, self.position)
            except RecursionError:
                raise InputError("the JSON is nested too deeply", self.file, self.line) from None
            except json.JSONDecodeError as error:
                if not self._read_more():
                    line = self.line + self.buffer.count("\n", self.position, error.pos)
                    raise InputError(f"malformed JSON: {error.msg}", self.file, line) from None
            else:
                self._advance(end)
                return value

    def _next_character(self) -> str:
        while True:
            separator = _SEPARATOR.match(self.buffer, self.position)
            self._advance(separator.end() if separator else self.position)
            if self.position < len(self.buffer) or not self._read_more():
                return self.buffer[self.position : self.position + 1]

    def _advance(self, position: int) -> None:
        self.line += self.buffer.count("\n", self.position, position)
        self.position = position

    def _read_more(self) -> bool:
        pending = len(self.buffer) - self.position
        if pending > MAX_RECORD:
            cause = f"this document is malformed, or over the limit of {MAX_RECORD:,} characters"
            raise InputError(cause, self.file, self.line)
        if more := self.stream.read(max(_CHUNK, pending)):
            self.buffer, self.position = self.buffer[self.position :] + more, 0
        return bool(more)


def write(documents: Iterable[Document], out: IO[str]) -> None:
    empty = json.dumps({**COLLECTION, "infons": {}, "documents": []})
    out.write(empty.removesuffix("]}"))
    for index, document in enumerate(documents):
        out.write(",\n" if index else "\n")
        out.write(json.dumps(from_document(document), ensure_ascii=False))
    out.write("\n]}\n")
