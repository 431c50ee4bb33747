"""Tokens of models and databases, and the spelling of constants."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mln.errors import ParseError, Place, TooLargeError
from mln.logic import Constant

MAX_FILE_BYTES = 2**30

STRING = r'"(?:[^"\\\n]|\\.)*"'
NAME = r"\w[\w'-]*"
_COMMENT = re.compile(rf"({STRING})|//.*|/\*[\s\S]*?(\*/|\Z)")
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<number>(?:[0-9]+\.[0-9]+|\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w']|-[^\W\d]))
    |(?P<name>{NAME})
    |(?P<string>{STRING}|'\w*')
    |(?P<symbol><=>|=/=|\.\.\.|=>|<=|>=|!=|<>|:-|:=|\S)""",
    re.VERBOSE,
)
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})")
_NAME = re.compile(NAME)


class Token(NamedTuple):
    kind: str
    text: str
    line: int
    offset: int
    opens_line: bool
    after_space: bool


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, which may be gzipped."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError as error:
        raise ParseError("is not UTF-8 text; save it as UTF-8", Place(str(path))) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ParseError(f"is not a whole gzip file ({error})", Place(str(path))) from error
    if len(text) > MAX_FILE_BYTES:
        raise TooLargeError("is larger than the limit of 1 GiB", Place(str(path)))
    return text


def without_comments(text: str, file: str) -> str:
    """Comments go, and their line ends stay, so that line numbers hold."""

    def blank(match: re.Match[str]) -> str:
        if match[2] == "":
            line = text.count("\n", 0, match.start()) + 1
            raise ParseError("this /* comment is never closed", Place(file, line))
        return match[1] or " " + "\n" * match[0].count("\n")

    return _COMMENT.sub(blank, text) if "/" in text else text


class Tokens:
    """A cursor over the tokens of a text that has no comments."""

    def __init__(self, text: str, file: str, first_line: int = 1) -> None:
        self.text = text
        self.file = file
        self.items = list(_scan(text, first_line))
        self.position = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.items[min(self.position + ahead, len(self.items) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self.position += token.kind != "end"
        return token

    def accept(self, *texts: str) -> bool:
        found = self.peek().text in texts
        self.position += found
        return found

    def accept_on_line(self, *texts: str) -> bool:
        return not self.peek().opens_line and self.accept(*texts)

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.expected(f"'{text}'")

    def expect_line_end(self) -> None:
        if not self.peek().opens_line:
            raise self.expected("the end of the line")

    def name(self, what: str) -> str:
        if self.peek().kind != "name":
            raise self.expected(what)
        return self.take().text

    def predicate_name(self) -> str:
        if self.peek().kind == "name" and self.peek().text[0].isdigit():
            cause = f"{self.peek().text[:40]} cannot name a predicate; put a space after a weight"
            raise ParseError(cause, self.place)
        return self.name("a predicate")

    @property
    def previous(self) -> Token:
        return self.items[max(self.position - 1, 0)]

    @property
    def place(self) -> Place:
        return Place(self.file, self.peek().line)

    def expected(self, what: str) -> ParseError:
        """What is missing at the start of a line was, as a rule, left off the line before."""
        token, last = self.peek(), self.previous
        if token.opens_line and self.position and (token.kind == "end" or what.startswith("'")):
            cause = f"expected {what} after '{last.text[:40]}', found the end of the line"
            return ParseError(cause, Place(self.file, last.line))
        return ParseError(f"expected {what}, found {token.text[:40]!r}", self.place)

    def refuse(self, construct: str) -> ParseError:
        return ParseError(f"{construct} is not supported", self.place)

    def since(self, first: Token) -> str:
        """The source from a token up to the cursor, on one line."""
        source = self.text[first.offset : self.previous.offset + len(self.previous.text)]
        return " ".join(line.strip() for line in source.split("\n"))


def _scan(text: str, line: int) -> Iterator[Token]:
    opens_line = after_space = True
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "space":
            breaks = match[0].count("\n")
            line, opens_line, after_space = line + breaks, opens_line or breaks > 0, True
        else:
            yield Token(
                str(match.lastgroup), match[0], line, match.start(), opens_line, after_space
            )
            opens_line = after_space = False
    yield Token("end", "", line, len(text), True, True)


def is_variable_name(name: str) -> bool:
    return name[0].islower() or name[0] == "_"


def read_constant(spelling: str, dialect: str) -> Constant:
    """`7` is an integer; `Anna` and `"two words"` are text.

    Alchemy tells `"Anna"` from `Anna`, so there the quotes stay on a name that needs none.
    """
    if not spelling.startswith('"'):
        return int(spelling) if _INTEGER.fullmatch(spelling) else spelling
    text = re.sub(r"\\(.)", lambda match: "\n" if match[1] == "n" else match[1], spelling[1:-1])
    if dialect == "alchemy":
        return spelling if _stands_bare(text, dialect) else text
    return int(text) if _INTEGER.fullmatch(text) else text


def spell_constant(constant: Constant, dialect: str = "alchemy") -> str:
    if not isinstance(constant, str) or _stands_bare(constant, dialect):
        return str(constant)
    if len(constant) > 2 and constant[0] == constant[-1] == '"' and _stands_bare(constant[1:-1]):
        return constant
    return '"' + re.sub(r'(["\\])', r"\\\1", constant).replace("\n", "\\n") + '"'


def _stands_bare(text: str, dialect: str = "alchemy") -> bool:
    if not _NAME.fullmatch(text) or (text[0].isdigit() and dialect == "alchemy"):
        return False
    return dialect == "pracmln" or not is_variable_name(text)
