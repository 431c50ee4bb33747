"""Opening input, writing output whole or not at all, and finding the data folder."""

import gzip
import hashlib
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from biodata.errors import InputError

StrPath = str | os.PathLike[str]
Lines = Iterator[tuple[int, str]]

RESOURCES = Path(__file__).with_name("resources")
MAX_LINE = 10_000_000
_BUFFER = 1 << 16


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedReader]:
    """The content of a file, or of standard input for `-`, gunzipped if need be."""
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
        stream = io.BufferedReader(raw, _BUFFER)
        stack.callback(stream.detach)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(cast(Any, gzip.GzipFile(fileobj=stream)), _BUFFER)
        try:
            yield stream
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"the gzip data is damaged or cut short ({error})", path) from None


@contextmanager
def decoded(stream: IO[bytes], file: StrPath) -> Iterator[IO[str]]:
    text = io.TextIOWrapper(cast(Any, stream), encoding="utf-8-sig")
    try:
        yield text
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8", file) from None
    finally:
        if not text.closed:
            text.detach()


def numbered_lines(stream: IO[bytes], file: StrPath) -> Lines:
    """(line number, line without its ending)."""
    with decoded(stream, file) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise InputError(f"a line is limited to {MAX_LINE:,} characters", file, number)
            yield number, line.rstrip("\n")


def read_lines(path: StrPath) -> Lines:
    with open_bytes(path) as stream:
        yield from numbered_lines(stream, path)


def write_bytes(path: Path, content: bytes) -> None:
    """No reader ever sees half of the file, even after a crash or on a full disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def checksum(*paths: Path) -> str:
    """SHA-256 of the files' bytes, in the order given."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def data_file(relative: str) -> Path:
    """A file under the folder that `GENELOGIC_DATA` names."""
    folder = os.environ.get("GENELOGIC_DATA")
    if not folder:
        raise InputError(
            f"{relative} is not part of genelogic: set GENELOGIC_DATA to a folder that holds it "
            "(docs/data.md says where to get it)"
        )
    path = Path(folder) / relative
    if not path.exists():
        raise InputError("not found under GENELOGIC_DATA (docs/data.md says where to get it)", path)
    return path
