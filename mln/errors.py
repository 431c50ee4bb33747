"""The engine's one family of errors, each of which knows where in the input it arose."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class MlnError(ValueError):
    """A mistake in a model, its evidence or the call."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class ParseError(MlnError):
    """The text is not a model or a database."""


class ContradictionError(MlnError):
    """No world satisfies the evidence and the hard formulas."""


class TooLargeError(MlnError):
    """The input is past a stated limit of size or nesting."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A hint to append to a message about an unknown name; empty if nothing is close."""
    by_lower_case = {option.lower(): option for option in known}
    close = get_close_matches(name.lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]}?" if close else ""
