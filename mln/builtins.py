"""Built-in functions and tests, applied to whole columns of constants."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Builtin(NamedTuple):
    arity: int
    apply: Callable[..., Any]
    needs_integers: bool = False


def _on_text(arity: int, function: Callable[..., Any]) -> Builtin:
    on_columns = np.frompyfunc(lambda *values: function(*map(str, values)), arity, 1)
    return Builtin(arity, on_columns)


def _quotient(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Rounds toward zero, as Alchemy's C++ does."""
    return (a - np.fmod(a, b)) // b


FUNCTIONS = {
    "+": Builtin(2, operator.add, True),
    "-": Builtin(2, operator.sub, True),
    "*": Builtin(2, operator.mul, True),
    "/": Builtin(2, _quotient, True),
    "%": Builtin(2, np.fmod, True),
    "succ": Builtin(1, lambda a: a + 1, True),
    "abs": Builtin(1, abs, True),
    "concat": _on_text(2, operator.add),
    "len": _on_text(1, len),
    "lower": _on_text(1, str.lower),
    "upper": _on_text(1, str.upper),
}

TESTS = {
    "=": Builtin(2, operator.eq),
    "!=": Builtin(2, operator.ne),
    "<": Builtin(2, operator.lt, True),
    "<=": Builtin(2, operator.le, True),
    ">": Builtin(2, operator.gt, True),
    ">=": Builtin(2, operator.ge, True),
    "sortsAfter": _on_text(2, operator.gt),
    "substr": _on_text(2, lambda part, whole: part in whole),
    "contains": _on_text(2, operator.contains),
    "startsWith": _on_text(2, str.startswith),
    "endsWith": _on_text(2, str.endswith),
}

SPELLINGS = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "dividedBy": "/",
    "mod": "%",
    "lessThan": "<",
    "lessThanEq": "<=",
    "greaterThan": ">",
    "greaterThanEq": ">=",
    "=/=": "!=",
    "<>": "!=",
}
