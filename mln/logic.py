"""The syntax tree of first-order formulas. Python's `~ & | >>` build the same trees as a file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

Constant = int | str


class _Arithmetic:
    def __add__(self, other: Term) -> Call:
        return Call("+", (self, other))  # type: ignore[arg-type]

    def __sub__(self, other: Term) -> Call:
        return Call("-", (self, other))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Variable(_Arithmetic):
    """A logical variable. `+x` gives its formula one weight for each constant of `x`."""

    name: str
    per_constant: bool = False

    def __pos__(self) -> Variable:
        return Variable(self.name, per_constant=True)


@dataclass(frozen=True)
class Call(_Arithmetic):
    """A declared or built-in function applied to terms."""

    function: str
    arguments: tuple[Term, ...]


Term = Constant | Variable | Call
ANY = Variable("_")


def variables(names: str) -> tuple[Variable, ...]:
    """`x, y = variables("x y")`."""
    return tuple(map(Variable, names.split()))


class Formula:
    def __invert__(self) -> Formula:
        return Not(self)

    def __and__(self, other: Formula) -> Formula:
        return And((*(self.parts if isinstance(self, And) else [self]), other))

    def __or__(self, other: Formula) -> Formula:
        return Or((*(self.parts if isinstance(self, Or) else [self]), other))

    def __rshift__(self, other: Formula) -> Formula:
        return Implies((self, other))

    def iff(self, other: Formula) -> Formula:
        return Iff((self, other))

    def __bool__(self) -> bool:
        raise TypeError("join formulas with &, | and ~, not with and, or and not")


@dataclass(frozen=True)
class Atom(Formula):
    predicate: str
    arguments: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Compare(Formula):
    """A built-in test, such as `=`, `!=`, `<` or `substr`, settled while grounding."""

    operator: str
    arguments: tuple[Term, Term]


@dataclass(frozen=True)
class Not(Formula):
    body: Formula


@dataclass(frozen=True)
class Connective(Formula):
    parts: tuple[Formula, ...]


class And(Connective):
    pass


class Or(Connective):
    pass


class Implies(Connective):
    pass


class Iff(Connective):
    pass


@dataclass(frozen=True)
class Quantifier(Formula):
    variables: tuple[Variable, ...]
    body: Formula


class Exists(Quantifier):
    pass


class Forall(Quantifier):
    pass


@dataclass(frozen=True)
class Count(Quantifier):
    """True when the number of bindings that make the body true lies within the bounds."""

    at_least: int = 0
    at_most: int | None = None


def leaves(formula: Formula) -> Iterator[Atom | Compare]:
    """Atoms and tests, from left to right."""
    if isinstance(formula, Atom | Compare):
        yield formula
    elif isinstance(formula, Connective):
        for part in formula.parts:
            yield from leaves(part)
    elif isinstance(formula, Not | Quantifier):
        yield from leaves(formula.body)


def map_leaves(formula: Formula, change: Callable[[Atom | Compare], Formula]) -> Formula:
    if isinstance(formula, Atom | Compare):
        return change(formula)
    if isinstance(formula, Connective):
        return type(formula)(tuple(map_leaves(part, change) for part in formula.parts))
    assert isinstance(formula, Not | Quantifier)
    return replace(formula, body=map_leaves(formula.body, change))


def variables_in(*terms: Term) -> Iterator[Variable]:
    for term in terms:
        if isinstance(term, Variable):
            yield term
        elif isinstance(term, Call):
            yield from variables_in(*term.arguments)


def free_names(formula: Formula) -> list[str]:
    """Names of the variables that no quantifier binds, in order of first use."""
    if isinstance(formula, Atom | Compare):
        names = [v.name for v in variables_in(*formula.arguments) if v != ANY]
    elif isinstance(formula, Connective):
        names = [name for part in formula.parts for name in free_names(part)]
    else:
        assert isinstance(formula, Not | Quantifier)
        bound = {v.name for v in formula.variables} if isinstance(formula, Quantifier) else ()
        names = [name for name in free_names(formula.body) if name not in bound]
    return list(dict.fromkeys(names))


def substitute(formula: Formula, terms: Mapping[str, Term]) -> Formula:
    """Put terms in the place of free variables."""
    if isinstance(formula, Atom | Compare):
        arguments = tuple(_substitute_term(term, terms) for term in formula.arguments)
        return replace(formula, arguments=arguments)  # type: ignore[arg-type]
    if isinstance(formula, Connective):
        return type(formula)(tuple(substitute(part, terms) for part in formula.parts))
    assert isinstance(formula, Not | Quantifier)
    if isinstance(formula, Quantifier):
        bound = {v.name for v in formula.variables}
        terms = {name: term for name, term in terms.items() if name not in bound}
    return replace(formula, body=substitute(formula.body, terms))


def _substitute_term(term: Term, terms: Mapping[str, Term]) -> Term:
    if isinstance(term, Variable):
        return terms.get(term.name, term)
    if isinstance(term, Call):
        return Call(term.function, tuple(_substitute_term(t, terms) for t in term.arguments))
    return term
