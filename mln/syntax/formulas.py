"""The parser of formulas and terms."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TypeVar

from mln import logic
from mln.builtins import FUNCTIONS, SPELLINGS, TESTS
from mln.errors import ParseError, TooLargeError
from mln.logic import And, Atom, Call, Compare, Formula, Iff, Implies, Not, Or, Term, Variable
from mln.model import Predicate
from mln.syntax.tokens import Tokens, is_variable_name, read_constant

MAX_NESTING = 50

COMPARISONS = ("=", "!=", "=/=", "<>", "<", "<=", ">", ">=")
_ARITHMETIC = (("+", "-"), ("*", "/", "%"))
_LOOSEST_FIRST = (("<=>", Iff), ("=>", Implies), ("v", Or), ("^", And))
_PRACMLN_WORD = re.compile(r"[\w'.:;$~\\!/-]+")
_COUNTS = ("ATLEAST", "ATMOST", "EXACTLY")
_QUANTIFIERS = ("EXIST", "EXISTS", "FORALL", *_COUNTS)

Parsed = TypeVar("Parsed")


class FormulaParser:
    """Recursive descent over Alchemy's grammar, and the two grammars of pracmln."""

    def __init__(
        self, tokens: Tokens, declared: Mapping[str, Predicate], dialect: str, marked: bool = False
    ) -> None:
        """`marked` asks for pracmln's default grammar, even if the text has no `?x` to show it."""
        self.tokens = tokens
        self.declared = declared
        self.dialect = dialect
        self.starred: list[Atom] = []
        self.depth = self.chained = 0
        self.levels = list(_LOOSEST_FIRST)
        # pracmln's default grammar marks variables as ?x; in its other one, v binds tightest.
        pairs = pairwise(tokens.items)
        marks = (a.text == "?" and b.kind == "name" and not b.after_space for a, b in pairs)
        self.marks_variables = dialect == "pracmln" and (marked or any(marks))
        if dialect == "pracmln" and not self.marks_variables:
            self.levels[2:] = reversed(self.levels[2:])

    def formula(self, level: int = 0) -> Formula:
        if level == len(self.levels):
            return self.nested(self.literal)
        symbol, connective = self.levels[level]
        parts = [self.formula(level + 1)]
        while self.accept_connective(symbol):
            parts.append(self.formula(level + 1))
        if connective in (And, Or):
            return connective(tuple(parts)) if len(parts) > 1 else parts[0]
        self._chain(len(parts) - 2)
        result = parts[0]
        for part in parts[1:]:
            result = connective((result, part))
        return result

    def accept_connective(self, symbol: str) -> bool:
        if symbol == "v" and symbol in self.declared and not self.tokens.peek(1).after_space:
            return False
        return self.tokens.accept(symbol)

    def literal(self) -> Formula:
        tokens = self.tokens
        token = tokens.peek()
        if tokens.accept("!"):
            return Not(self.nested(self.literal))
        if tokens.accept("*"):
            self.starred.append(self.atom())
            return self.starred[-1]
        if token.text == "[" or (token.text == "(" and not self._opens_term()):
            tokens.take()
            inner = self.formula()
            tokens.expect("]" if token.text == "[" else ")")
            return inner
        if self.at_quantifier():
            return self.quantified(self.formula)
        name = SPELLINGS.get(token.text, token.text)
        if token.kind == "name" and name in TESTS and token.text not in self.declared:
            tokens.take()
            return Compare(name, self.arguments())  # type: ignore[arg-type]
        if token.kind == "name" and not self._opens_term():
            return self.atom()
        if token.kind in ("symbol", "end") and token.text not in ("(", "+", "-", "?"):
            raise tokens.expected("a formula")
        return self.comparison()

    def at_quantifier(self) -> bool:
        word = self.tokens.peek().text
        return word.upper() in _QUANTIFIERS and word not in self.declared

    def quantified(self, body: Callable[[], Formula]) -> Formula:
        tokens = self.tokens
        word = tokens.take().text.upper()
        bounds: tuple[int, int | None] | None = None
        if word in _COUNTS:
            if not tokens.peek().text.isdecimal() or len(tokens.peek().text) > 9:
                raise tokens.expected(f"a whole number after {word}")
            k = int(tokens.take().text)
            bounds = (0 if word == "ATMOST" else k, None if word == "ATLEAST" else k)
        elif word != "FORALL" and tokens.accept("!"):
            bounds = (1, 1)
        bound = [self._bound_variable()]
        while tokens.accept(","):
            bound.append(self._bound_variable())
        if len(set(bound)) < len(bound):
            raise ParseError(f"{word} names a variable twice", tokens.place)
        inner = self.nested(self.literal) if self.dialect == "pracmln" else body()
        if bounds:
            return logic.Count(tuple(bound), inner, *bounds)
        return (logic.Forall if word == "FORALL" else logic.Exists)(tuple(bound), inner)

    def _bound_variable(self) -> Variable:
        marked = self.marks_variables and self.tokens.accept("?")
        if self.tokens.peek().kind != "name" or not (
            marked or is_variable_name(self.tokens.peek().text)
        ):
            raise self.tokens.expected("a variable")
        return Variable("?" * marked + self.tokens.take().text)

    def atom(self) -> Atom:
        name = self.tokens.predicate_name()
        return Atom(name, self.arguments() if self._at_arguments() else ())

    def comparison(self) -> Formula:
        left = self.term()
        operator = self.tokens.peek().text
        if not self.tokens.accept(*COMPARISONS):
            raise self.tokens.expected("a comparison such as = or <")
        return Compare(SPELLINGS.get(operator, operator), (left, self.term()))

    def arguments(self) -> tuple[Term, ...]:
        self.tokens.expect("(")
        if self.tokens.accept(")"):
            return ()
        terms = [self.term()]
        while self.tokens.accept(","):
            terms.append(self.term())
        self.tokens.expect(")")
        return tuple(terms)

    def term(self, level: int = 0) -> Term:
        if level == len(_ARITHMETIC):
            return self.nested(self._simple_term)
        result, length = self.term(level + 1), 0
        while self.tokens.accept_on_line(*_ARITHMETIC[level]):
            self._chain(length)
            length = 1
            result = Call(self.tokens.previous.text, (result, self.term(level + 1)))
        return result

    def _simple_term(self) -> Term:
        tokens = self.tokens
        if tokens.accept("("):
            inner = self.term()
            tokens.expect(")")
            return inner
        if tokens.accept("+"):
            if tokens.peek().text == ")":
                raise tokens.refuse("LoMRF's ++ (write t + 1)")
            return +self._bound_variable()
        if tokens.peek().text == "?" and self.marks_variables:
            return self._bound_variable()
        if tokens.peek().kind != "name":
            return self.constant()
        name = tokens.take().text
        if self._at_arguments():
            function = name if name in self.declared else SPELLINGS.get(name, name)
            return Call(function, self.arguments())
        if name == "_" or (is_variable_name(name) and not self.marks_variables):
            return Variable(name)
        return read_constant(name + self._rest_of_word(), self.dialect)

    def constant(self) -> logic.Constant:
        tokens = self.tokens
        sign = "-" if tokens.peek(1).kind == "number" and tokens.accept("-") else ""
        token = tokens.peek()
        if token.kind == "number" and "." in token.text and self.dialect != "pracmln":
            raise tokens.refuse("a real number as a term")
        if token.kind in ("symbol", "end") or token.text.startswith("'"):
            raise tokens.expected("a constant or a variable")
        return read_constant(sign + tokens.take().text + self._rest_of_word(), self.dialect)

    def _rest_of_word(self) -> str:
        """An argument in pracmln may hold punctuation, as in `Text(c, ja!_500.000)`."""
        tokens, length = self.tokens, 0
        while self.dialect == "pracmln" and not (token := tokens.peek(length)).after_space:
            if token.text in (",", ")", "}"):
                return "".join(tokens.take().text for _ in range(length))
            if not _PRACMLN_WORD.fullmatch(token.text):
                break
            length += 1
        return ""

    def _at_arguments(self) -> bool:
        return self.tokens.peek().text == "(" and not self.tokens.peek().opens_line

    def _opens_term(self) -> bool:
        """Whether the name, call or bracket at the cursor is the start of a comparison."""
        tokens = self.tokens
        name = tokens.peek().text
        if name in self.declared:
            return self.declared[name].returns is not None
        if SPELLINGS.get(name, name) in FUNCTIONS:
            return True
        ahead, depth = int(name != "("), 0
        while (token := tokens.peek(ahead)).kind != "end" and (depth or token.text == "("):
            depth += (token.text == "(") - (token.text == ")")
            self._check_depth(depth)
            ahead += 1
        continuations = (*COMPARISONS, *_ARITHMETIC[0], *_ARITHMETIC[1])
        return token.text in continuations and not token.opens_line

    def nested(self, parse: Callable[[], Parsed]) -> Parsed:
        self.depth += 1
        self._check_depth(0)
        parsed = parse()
        self.depth -= 1
        return parsed

    def _chain(self, links: int) -> None:
        """`a => b => c` and `x + y + z` nest without brackets, so count against the limit too."""
        self.chained += max(links, 0)
        self._check_depth(self.chained)

    def _check_depth(self, extra: int) -> None:
        if self.depth + extra > MAX_NESTING:
            cause = f"the formula is nested more than {MAX_NESTING} deep"
            raise TooLargeError(cause, self.tokens.place)


class TuffyParser(FormulaParser):
    """Tuffy's clauses: `a, b => c v d`, with conditions after commas or in square brackets."""

    def formula(self, level: int = 0) -> Formula:
        if self.at_quantifier():
            return self.nested(lambda: self.quantified(self.formula))
        before = self._separated(",", lambda: self._disjunction())
        if self.tokens.accept("=>"):
            head, conditions = self._disjunction(), []
            while self.tokens.accept(","):
                conditions.append(self.literal())
        else:
            head, conditions, before = before[0], before[1:], []
        if any(isinstance(leaf, Atom) for c in conditions for leaf in logic.leaves(c)):
            cause = "only a condition, such as x != y, can follow the comma after a clause"
            raise ParseError(cause, self.tokens.place)
        if self.tokens.peek().text in ("^", "<=>"):
            raise self.tokens.expected("a clause, which Tuffy joins with 'v', ',' and '=>'")
        return Implies((And((*before, *conditions)), head)) if before or conditions else head

    def _disjunction(self) -> Formula:
        parts = self._separated("v", self.literal)
        return Or(tuple(parts)) if len(parts) > 1 else parts[0]

    def literal(self) -> Formula:
        if self.tokens.accept("["):
            condition = self.nested(self._condition)
            self.tokens.expect("]")
            return condition
        if self.tokens.peek().text in ("(", "*") and not self._opens_term():
            raise self.tokens.expected("a literal, since Tuffy's clauses do not nest")
        return super().literal()

    def _condition(self) -> Formula:
        def conjunction() -> Formula:
            return And(tuple(self._separated("AND", lambda: self.nested(self._simple_condition))))

        return Or(tuple(self._separated("OR", conjunction)))

    def _simple_condition(self) -> Formula:
        if self.tokens.accept("NOT"):
            return Not(self.nested(self._simple_condition))
        if self.tokens.peek().text == "(" and not self._opens_term():
            self.tokens.take()
            inner = self._condition()
            self.tokens.expect(")")
            return inner
        return self.literal()

    def _separated(self, separator: str, parse: Callable[[], Formula]) -> list[Formula]:
        parts = [parse()]
        while self.accept_connective(separator):
            parts.append(parse())
        return parts
