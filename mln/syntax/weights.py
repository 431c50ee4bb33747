"""The weight in front of a formula: a number or, in pracmln, arithmetic such as `log(0.9/0.1)`."""

import math
import operator
from collections.abc import Callable

from mln.errors import ParseError
from mln.syntax.formulas import FormulaParser

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "logx": lambda p: math.log(p) if p else -100.0,  # pracmln's stand-in for log(0)
    "exp": math.exp,
    "sqrt": math.sqrt,
    "float": float,
}
_OPERATORS = (
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
)


def read_weight(parser: FormulaParser) -> float | None:
    tokens = parser.tokens
    signed = tokens.peek().text in ("+", "-")
    first = tokens.peek(signed)
    if parser.dialect == "pracmln":
        function = first.text in _FUNCTIONS and first.text not in parser.declared
        if not function and first.kind != "number":
            return None
        place = tokens.place
        try:
            return _expression(parser, 0)
        except (ArithmeticError, ValueError) as error:
            if isinstance(error, ParseError):
                raise
            raise ParseError(f"the weight cannot be computed: {error}", place) from error
    if first.kind != "number":
        return None
    return float((tokens.take().text if signed else "") + tokens.take().text)


def _expression(parser: FormulaParser, level: int) -> float:
    tokens = parser.tokens
    if level == len(_OPERATORS):
        return parser.nested(lambda: _operand(parser))
    value = _expression(parser, level + 1)
    while not tokens.peek().after_space and tokens.peek().text in _OPERATORS[level]:
        value = _OPERATORS[level][tokens.take().text](value, _expression(parser, level + 1))
    return value


def _operand(parser: FormulaParser) -> float:
    tokens = parser.tokens
    if tokens.accept("+", "-"):
        sign = -1 if tokens.previous.text == "-" else 1
        return sign * _expression(parser, len(_OPERATORS))
    if tokens.peek().kind in ("number", "string"):
        return float(tokens.take().text.strip("'\""))
    if tokens.peek().text == "*":
        raise tokens.refuse("** in a weight")
    function = _FUNCTIONS[tokens.previous.text] if tokens.accept(*_FUNCTIONS) else float
    tokens.expect("(")
    value = _expression(parser, 0)
    tokens.expect(")")
    return function(value)
