"""The reader of `.db` files: evidence and queries."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from mln.database import Column, Database, Facts, Truth
from mln.errors import MlnError, ParseError, Place
from mln.logic import Atom, Call, Constant, Variable
from mln.model import REAL, Model, variable_names
from mln.syntax.formulas import FormulaParser
from mln.syntax.models import Paths, as_paths, read_constant_list
from mln.syntax.tokens import (
    NAME,
    Tokens,
    is_variable_name,
    read_constant,
    read_text,
    without_comments,
)
from mln.syntax.weights import read_weight

_SIGNS = {"": Truth.TRUE, "!": Truth.FALSE, "?": Truth.UNKNOWN}
_SEPARATOR = re.compile(r"^[ \t]*---[ \t\r]*$", re.MULTILINE)
# Nearly every line is a plain atom. Runs of those are read by columns; the parser gets the rest.
_RUN = re.compile(r"^([!?]?\w+)\(([\w, -]+(?:\)\n\1\([\w, -]+(?=\)$))*+)\)$|^.+", re.MULTILINE)
_BARE_CONSTANTS = re.compile(rf"(?:(?:{NAME}|-[0-9]+)\n)*+")
_NEXT_ROW = ",\n,"


def read_evidence(model: Model, paths: Paths) -> Database:
    """Read one or more files as one database."""
    database = Database(model)
    for path in as_paths(paths):
        _add_text(database, without_comments(read_text(path), str(path)), str(path))
    return database


def parse_evidence(model: Model, text: str, name: str = "<evidence>") -> Database:
    database = Database(model)
    _add_text(database, without_comments(text, name), name)
    return database


def read_databases(model: Model, paths: Paths, separate: bool = False) -> list[Database]:
    """Read training data. A line `---` starts a new database, as does each file if `separate`."""
    databases: list[Database] = []
    for path in as_paths(paths):
        line = 1
        parts = _SEPARATOR.split(without_comments(read_text(path), str(path)))
        for number, part in enumerate(parts):
            if number or separate or len(parts) > 1 or not databases:
                databases.append(Database(model))
            _add_text(databases[-1], part, str(path), line)
            line += part.count("\n")
    return [database for database in databases if database.facts]


def parse_query(model: Model, text: str, name: str = "the query") -> list[Atom]:
    """Predicates or atoms, between commas or on lines. A bare predicate means all its atoms."""
    tokens = Tokens(without_comments(text, name), name)
    marked = all(variable.startswith("?") for variable in variable_names(model.rules))
    parser = FormulaParser(tokens, model.predicates, model.dialect, marked)
    atoms = []
    while tokens.peek().kind != "end":
        place = tokens.place if "\n" in text else Place(name)
        atom = parser.atom()
        declared = model.predicate(atom.predicate, place, len(atom.arguments) or None)
        if declared.returns or any(isinstance(term, Call) for term in atom.arguments):
            raise MlnError("a query cannot hold a function", place)
        every = (Variable(f"x{position}") for position in range(len(declared.types)))
        atoms.append(atom if atom.arguments else declared(*every))
        tokens.accept(",", ";")
    return atoms


def _add_text(database: Database, text: str, file: str, first_line: int = 1) -> None:
    plain: dict[str, tuple[list[str], array]] = defaultdict(lambda: ([], array("i")))
    others, line, counted = [], first_line, 0
    for match in _RUN.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        if head := match[1]:
            runs, lines = plain[head]
            runs.append(match[2].replace(f")\n{head}(", _NEXT_ROW))
            lines.extend(range(line, line + match[2].count("\n") + 1))
        elif not match[0].isspace():
            others.append((line, match[0]))
    for head, (runs, lines) in plain.items():
        if not _add_plain(database, head, rows := _NEXT_ROW.join(runs), file, lines):
            others += zip(lines, (f"{head}({row})" for row in rows.split(_NEXT_ROW)), strict=True)
    parsed: dict[tuple[str, Truth], list] = defaultdict(list)
    for line, other in sorted(others):
        for name, truth, *row in _parse_line(database, Tokens(other, file, line)):
            parsed[name, truth].append((line, *row))
    for (name, truth), found in parsed.items():
        numbered, constants, values = zip(*found, strict=True)
        columns = tuple(Column.of(column) for column in zip(*constants, strict=True))
        numbers = None if values[0] is None else np.array(values, np.float64)
        database.add_facts(name, Facts(columns, len(found), truth, numbers, file, numbered))


def _add_plain(database: Database, head: str, rows: str, file: str, lines: Sequence[int]) -> bool:
    """Add the plain atoms of one predicate, unless one needs the parser to say what is wrong."""
    name, dialect = head.lstrip("!?"), database.model.dialect
    declared = database.model.predicates.get(name)
    if declared is None or declared.returns:
        return False
    arity, cells = len(declared.types), f"{rows},\n".split(",")
    if cells[arity :: arity + 1] != ["\n"] * len(lines) or len(cells) != (arity + 1) * len(lines):
        return False
    columns = []
    for position in range(arity):
        spellings, codes = Column.of(cells[position :: arity + 1])
        words = [str(spelling).strip() for spelling in spellings]
        if not _BARE_CONSTANTS.fullmatch("\n".join(words) + "\n"):
            return False
        initials = {word[0] for word in words}
        if not all(_may_stand(initial, dialect) for initial in initials):
            return False
        named = initials.isdisjoint("-0123456789")
        columns.append(Column([w if named else read_constant(w, dialect) for w in words], codes))
    truth = _SIGNS[head.removesuffix(name)]
    database.add_facts(name, Facts(tuple(columns), len(lines), truth, None, file, lines))
    return True


def _may_stand(word: str, dialect: str) -> bool:
    return dialect == "pracmln" or not is_variable_name(word)


def _parse_line(
    database: Database, tokens: Tokens
) -> Iterator[tuple[str, Truth, list[Constant], float | None]]:
    model, place = database.model, tokens.place
    parser = FormulaParser(tokens, model.predicates, model.dialect)
    if tokens.text.strip() == "---":
        raise ParseError("--- starts another database, which only learning can take", place)
    if tokens.peek(1).text == "=" and tokens.peek(2).text == "{":
        kind = tokens.name("a type")
        tokens.take()
        database.add_constants(kind, read_constant_list(parser), place)
        tokens.expect_line_end()
    while tokens.peek().kind != "end":
        yield _parse_fact(model, parser)
        if model.dialect != "tuffy":
            tokens.expect_line_end()


def _parse_fact(
    model: Model, parser: FormulaParser
) -> tuple[str, Truth, list[Constant], float | None]:
    tokens, place = parser.tokens, parser.tokens.place
    equals = next((ahead for ahead in (1, 2) if tokens.peek(ahead).text == "="), 0)
    result, truth = [], Truth.TRUE
    if equals:
        returns = model.predicate(tokens.peek(equals + 1).text, place).returns
        if returns is None:
            raise MlnError(f"{tokens.peek(equals + 1).text} is not a function", place)
        value = read_weight(parser) if returns == REAL else None
        if returns != REAL:
            result = [_ground_constant(parser)]
        elif value is None:
            raise tokens.expected("a number")
        tokens.expect("=")
    elif (value := read_weight(parser)) is not None:
        if model.dialect == "alchemy":
            cause = "Alchemy's evidence has no probabilities; pass --dialect tuffy or pracmln"
            raise ParseError(cause, place)
        value, truth = 1 - value if tokens.accept("!") else value, Truth.SOFT
    elif tokens.accept("!", "?"):
        truth = _SIGNS[tokens.previous.text]
    name, constants = tokens.name("a predicate"), []
    if tokens.accept("(") and not tokens.accept(")"):
        constants.append(_ground_constant(parser))
        while tokens.accept(","):
            constants.append(_ground_constant(parser))
        tokens.expect(")")
    if model.predicate(name, place, len(constants)).returns and not equals:
        raise MlnError(f"{name} is a function: give its value, as in value = {name}(...)", place)
    return name, truth, constants + result, value


def _ground_constant(parser: FormulaParser) -> Constant:
    token = parser.tokens.peek()
    if token.kind == "name" and not _may_stand(token.text, parser.dialect):
        cause = (
            f"{token.text} is a variable, and evidence takes constants: "
            "start it with a capital, quote it, or pass --dialect pracmln"
        )
        raise ParseError(cause, parser.tokens.place)
    return parser.constant()
