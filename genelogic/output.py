"""Results go to a file or standard output; messages and progress go to standard error."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import IO

from biodata.errors import InputError

STANDARD_STREAM = "-"


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def opened(output: str | None, inputs: Iterable[str]) -> Iterator[IO[str]]:
    """A file gets its name only once it is complete, so a failed run leaves the old one."""
    path = Path(output or STANDARD_STREAM)
    if output in (None, STANDARD_STREAM):
        # The formats are UTF-8, also where the locale has no Greek letters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
    elif path.exists() and not path.is_file():
        with path.open("w", encoding="utf-8") as device:
            yield device
    elif path.suffix.lower() == ".gz":
        raise InputError("output is not compressed; pipe it through gzip", path)
    elif not path.parent.is_dir():
        raise InputError("no such folder", path.parent)
    else:
        if path.exists():
            if any(os.path.samestat(path.stat(), _status(name)) for name in inputs):
                raise InputError("is also an input; choose another output", path)
            say(f"replacing {path}")
        partial = path.resolve().with_name(f".{path.name}.{os.getpid()}.partial")
        try:
            with partial.open("w", encoding="utf-8", newline="\n") as file:
                yield file
            partial.replace(path.resolve())
        finally:
            partial.unlink(missing_ok=True)


def _status(name: str) -> os.stat_result:
    return os.fstat(0) if name == STANDARD_STREAM else Path(name).stat()


@contextmanager
def shown_progress() -> Iterator[Callable[[str, float], None]]:
    """Silent in a short run; then one line that a terminal rewrites, or a log gets now and then."""
    terminal, started = sys.stderr.isatty(), monotonic()
    due = started + (1 if terminal else 5)

    def show(stage: str, fraction: float) -> None:
        nonlocal due
        if (now := monotonic()) >= due:
            due = now + (0.2 if terminal else 10)
            line = f"{stage}: {fraction:.0%} after {now - started:.0f} s"
            print(
                f"\r\x1b[K{line}" if terminal else f"{line}\n", end="", file=sys.stderr, flush=True
            )

    try:
        yield show
    finally:
        if terminal:
            print("\r\x1b[K", end="", file=sys.stderr)
