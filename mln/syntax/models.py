"""The reader of `.mln` files: declarations, directives and rules."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from os import PathLike
from pathlib import Path

from mln.errors import MlnError, ParseError, Place, TooLargeError
from mln.logic import Atom, Constant, Formula, Not, map_leaves
from mln.model import DIALECTS, REAL, Model, Predicate, Rule, variable_names
from mln.syntax.formulas import COMPARISONS, FormulaParser, TuffyParser
from mln.syntax.tokens import Tokens, read_text, without_comments
from mln.syntax.weights import read_weight

MAX_RANGE = 10_000_000
MAX_STARS = 12

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

# The token shapes of a declaration, with n for a name: `*P(a, b!)`, `t f(a)`, `P(person p)`.
_DECLARATION = re.compile(r"\*?n?n(\((nn?[!?]?(,nn?[!?]?)*)?\))?")


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(p) for p in paths]


def read_model(paths: Paths, dialect: str = "alchemy") -> Model:
    """Read one or more files as one model. Each file's rules form a set named by its stem."""
    return _read([(read_text(path), str(path), path) for path in as_paths(paths)], dialect)


def parse_model(text: str, dialect: str = "alchemy", name: str = "<model>") -> Model:
    """Read a model from text. This opens no file, so `#include` is refused."""
    return _read([(text, name, None)], dialect)


def _read(sources: Sequence[tuple[str, str, Path | None]], dialect: str) -> Model:
    def attempt(dialect: str, marked: bool = False) -> Model:
        reader = _ModelReader(dialect, marked)
        for source in sources:
            reader.read(*source)
        if dialect == "pracmln" and not marked and reader.is_ground():
            return attempt(dialect, marked=True)
        if not reader.predicates:
            raise MlnError(
                "the model declares no predicate", Place(sources[0][1]) if sources else None
            )
        return Model(reader.predicates.values(), reader.rules, reader.constants, dialect)

    try:
        return attempt(dialect)
    except MlnError as error:
        for other in DIALECTS:
            try:
                if other == dialect or not isinstance(error, ParseError):
                    continue
                attempt(other)
            except (MlnError, OSError):
                continue
            hint = f"; the file is in the {other} dialect, so pass --dialect {other}"
            raise ParseError(error.cause + hint, error.place) from None
        raise


def read_constant_list(parser: FormulaParser) -> list[Constant]:
    """`{A, B}` or `{1, ..., 20}`."""
    tokens = parser.tokens
    tokens.expect("{")
    constants: list[Constant] = []
    while not tokens.accept("}"):
        place = tokens.place
        if tokens.accept("..."):
            tokens.expect(",")
            first, last = constants[-1] if constants else None, parser.constant()
            if not (isinstance(first, int) and isinstance(last, int) and first <= last):
                raise ParseError("a range runs upward between integers, as in {1, ..., 20}", place)
            if len(constants) + last - first > MAX_RANGE:
                raise TooLargeError(f"a range may hold at most {MAX_RANGE:,} constants", place)
            constants.extend(range(first + 1, last + 1))
        else:
            constants.append(parser.constant())
        if not tokens.accept(",") and tokens.peek().text != "}":
            raise tokens.expected("',' or '}'")
    return constants


class _ModelReader:
    def __init__(self, dialect: str, marked: bool) -> None:
        self.dialect, self.marked = dialect, marked
        self.predicates: dict[str, Predicate] = {}
        self.constants: dict[str, list[Constant]] = {}
        self.rules: list[Rule] = []
        self.files_read: set[Path] = set()

    def read(self, text: str, name: str, path: Path | None) -> None:
        if path is not None:
            if path.resolve() in self.files_read:
                return
            self.files_read.add(path.resolve())
        tokens = Tokens(without_comments(text, name), name)
        parser_class = TuffyParser if self.dialect == "tuffy" else FormulaParser
        parser = parser_class(tokens, self.predicates, self.dialect, self.marked)
        group = Path(name.removesuffix(".gz")).stem
        while tokens.peek().kind != "end":
            if tokens.peek().text == "#" and tokens.peek(1).text == "include":
                self._include(tokens, path)
            elif tokens.peek(1).text == "=" and tokens.peek(2).text == "{":
                kind = tokens.name("a type")
                tokens.take()
                self.constants.setdefault(kind, []).extend(read_constant_list(parser))
            elif self._at_declaration(tokens):
                self._declare(tokens)
            else:
                self.rules.extend(self._rules(parser, group))
            if self.dialect != "tuffy":
                tokens.expect_line_end()

    def is_ground(self) -> bool:
        """Whether every word that was taken for a variable is in fact a declared constant."""
        declared = {constant for constants in self.constants.values() for constant in constants}
        return declared.issuperset(variable_names(self.rules))

    def _include(self, tokens: Tokens, path: Path | None) -> None:
        place = tokens.place
        tokens.position += 2
        first = tokens.peek()
        while not tokens.peek().opens_line:
            tokens.take()
        name = "" if first.opens_line else tokens.since(first).strip('"<>')
        if name.endswith(".cpp"):
            raise ParseError("linked-in C++ functions are not supported", place)
        if path is None:
            raise ParseError("#include works only in a model that is read from a file", place)
        included = path.parent / name
        if not included.is_file():
            raise ParseError(f"the included file {included} does not exist", place)
        self.read(read_text(included), str(included), included)

    def _at_declaration(self, tokens: Tokens) -> bool:
        """A line that holds one bare atom of a new name declares it."""
        line = [tokens.peek()]
        while not tokens.peek(len(line)).opens_line and line[-1].text != ")":
            line.append(tokens.peek(len(line)))
        shape = "".join("n" if token.kind == "name" else token.text for token in line)
        if not tokens.peek(len(line)).opens_line or not _DECLARATION.fullmatch(shape):
            return False
        if shape.startswith("nn"):
            return line[0].text not in self.predicates
        return line[shape.index("n")].text not in self.predicates

    def _declare(self, tokens: Tokens) -> None:
        place, tuffy = tokens.place, self.dialect == "tuffy"
        closed = tokens.accept("*")
        if closed and not tuffy:
            raise ParseError("a declaration cannot start with *", place)
        name, returns, types = tokens.predicate_name(), None, []
        if tokens.peek().kind == "name" and not tokens.peek().opens_line:
            name, returns = tokens.take().text, name
            if tokens.peek().text != "(":
                raise ParseError(f"'{returns} {name}' is no declaration or formula", place)
        if tokens.accept_on_line("("):
            while not tokens.accept(")"):
                kind = tokens.take().text
                if tokens.peek().kind == "name":
                    if not tuffy:
                        raise tokens.expected("',' or ')'")
                    tokens.take()
                if tokens.accept("!", "?"):
                    kind += tokens.previous.text
                types.append(kind)
                tokens.accept(",")
        if name in self.predicates:
            cause = f"{returns} is no weight, and {name} is" if returns else f"{name} is"
            raise ParseError(f"{cause} declared already", place)
        declared = Predicate(name, tuple(types), returns=returns, closed=closed, place=place)
        self.predicates[name] = declared

    def _rules(self, parser: FormulaParser, group: str) -> Iterator[Rule]:
        tokens = parser.tokens
        fixed, unordered = _read_directives(parser)
        place = tokens.place
        self._refuse_unsupported(tokens)
        fixed = tokens.accept("@") or fixed
        weight = None if tokens.peek(1).text in COMPARISONS else read_weight(parser)
        first, scale = tokens.peek(), None
        if first.text in self.predicates and self.predicates[first.text].returns == REAL:
            scale = parser.atom()
            tokens.expect("*")
        parser.starred, parser.chained = [], 0
        formula = parser.formula()
        source = None if parser.starred else tokens.since(first)
        hard = tokens.accept_on_line(".")
        if tokens.peek().text in (":-", ":="):
            names = {":-": "a Datalog rule or definition (:-)", ":=": "a scoping rule (:=)"}
            raise tokens.refuse(names[tokens.peek().text])
        if weight is not None and math.isinf(weight) and not hard and self.dialect == "pracmln":
            formula, weight, hard, source = (
                formula if weight > 0 else Not(formula),
                None,
                True,
                None,
            )
        rule = Rule(formula, weight, hard=hard, fixed=fixed, scale=scale, group=group)
        rule = replace(rule, unordered=unordered, place=place, source=source)
        for copy in _starred_copies(formula, parser.starred, place):
            yield replace(rule, formula=copy)

    def _refuse_unsupported(self, tokens: Tokens) -> None:
        first, second = tokens.peek().text, tokens.peek(1).text
        if second == ":":
            raise tokens.refuse(f"a weight taken from a variable ({first}:)")
        reserved = first in ("P", "R", "SE") and first not in self.predicates
        if self.dialect == "pracmln" and reserved and second == "(":
            raise tokens.refuse(f"a probability constraint, {first}(...),")


def _read_directives(parser: FormulaParser) -> tuple[bool, tuple[str, ...]]:
    """pracmln's `#fixweight` and `#unique{...}`, which apply to the next formula."""
    tokens = parser.tokens
    fixed, unordered = False, []
    while tokens.accept("#"):
        if parser.dialect == "pracmln" and tokens.accept("fixweight"):
            fixed = True
        elif parser.dialect == "pracmln" and tokens.accept("unique"):
            tokens.expect("{")
            while not tokens.accept("}"):
                tokens.accept("+")
                unordered.append("?" * tokens.accept("?") + tokens.name("a variable"))
                tokens.accept(",")
        else:
            raise tokens.refuse(f"the directive #{tokens.peek().text}")
    return fixed, tuple(unordered)


def _starred_copies(formula: Formula, starred: Sequence[Atom], place: Place) -> Iterator[Formula]:
    if len(starred) > MAX_STARS:
        raise TooLargeError(f"a formula may have at most {MAX_STARS} atoms marked with *", place)
    for signs in product((False, True), repeat=len(starred)):
        negated = {id(atom) for atom, sign in zip(starred, signs, strict=True) if sign}
        yield _negate(formula, negated) if negated else formula


def _negate(formula: Formula, identities: set[int]) -> Formula:
    return map_leaves(formula, lambda leaf: Not(leaf) if id(leaf) in identities else leaf)
