"""Models, formulas and atoms as text that reads back as the same thing."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from mln import logic
from mln.logic import Atom, Call, Compare, Connective, Constant, Formula, Not, Term, Variable
from mln.model import Model, Predicate, Rule, variable_names
from mln.syntax.tokens import spell_constant

_SYMBOLS = {logic.And: "^", logic.Or: "v", logic.Implies: "=>", logic.Iff: "<=>"}


def format_atom(predicate: str, constants: Sequence[Constant], dialect: str = "alchemy") -> str:
    """A ground atom in the layout of Alchemy's result files."""
    spelled = ",".join(spell_constant(constant, dialect) for constant in constants)
    return f"{predicate}({spelled})" if len(constants) else predicate


def format_formula(formula: Formula, dialect: str = "alchemy") -> str:
    if isinstance(formula, Atom):
        return _format_call(formula.predicate, formula.arguments, dialect)
    if isinstance(formula, Compare):
        return _format_call(formula.operator, formula.arguments, dialect)
    if isinstance(formula, Not):
        return "!" + _bracketed(formula.body, dialect)
    if isinstance(formula, Connective):
        loose = isinstance(formula, logic.Implies | logic.Iff)
        parts = (
            format_formula(part, dialect)
            if isinstance(part, Compare) or (loose and isinstance(part, logic.And | logic.Or))
            else _bracketed(part, dialect)
            for part in formula.parts
        )
        return f" {_SYMBOLS[type(formula)]} ".join(parts)
    assert isinstance(formula, logic.Quantifier)
    body = format_formula(formula.body, dialect)
    scope = f"{','.join(variable.name for variable in formula.variables)} ({body})"
    if not isinstance(formula, logic.Count):
        return f"{'EXIST' if isinstance(formula, logic.Exists) else 'FORALL'} {scope}"
    low, high = formula.at_least, formula.at_most
    if low == high:
        return f"EXIST! {scope}" if low == 1 else f"EXACTLY {low} {scope}"
    if high is None or not low:
        return f"ATLEAST {low} {scope}" if high is None else f"ATMOST {high} {scope}"
    return f"(ATLEAST {low} {scope}) ^ (ATMOST {high} {scope})"


def _bracketed(formula: Formula, dialect: str) -> str:
    text = format_formula(formula, dialect)
    return text if isinstance(formula, Atom | Not) else f"({text})"


def _format_call(name: str, terms: Sequence[Term], dialect: str) -> str:
    if name[0].isalnum() or name[0] == "_":
        return f"{name}({', '.join(_format_term(t, dialect) for t in terms)})" if terms else name
    left, right = (
        f"({_format_term(term, dialect)})"
        if isinstance(term, Call) and not term.function[0].isalpha()
        else _format_term(term, dialect)
        for term in terms
    )
    return f"{left} {'=/=' if name == '!=' and dialect == 'pracmln' else name} {right}"


def _format_term(term: Term, dialect: str) -> str:
    if isinstance(term, Variable):
        return "+" * term.per_constant + term.name
    if isinstance(term, Call):
        return _format_call(term.function, term.arguments, dialect)
    return spell_constant(term, dialect)


def format_rule_body(rule: Rule, dialect: str = "alchemy") -> str:
    """The formula and its scale, as the user wrote them where that is known."""
    if rule.source is not None:
        return rule.source
    if rule.scale is None:
        return format_formula(rule.formula, dialect)
    return f"{format_formula(rule.scale, dialect)} * {_bracketed(rule.formula, dialect)}"


def format_rule(rule: Rule, dialect: str = "alchemy") -> str:
    body = format_rule_body(rule, dialect)
    directives = ""
    if rule.unordered:
        directives += "#unique{" + ",".join(f"+{name}" for name in rule.unordered) + "}\n"
    if rule.fixed:
        directives += "#fixweight\n" if dialect == "pracmln" else "@"
    if rule.weight is None:
        return directives + body + "." * rule.hard
    return f"{directives}{rule.weight + 0.0:<10.6g} {body}"


def format_model(model: Model, declarations: bool = True) -> str:
    """The model as an `.mln` file in its own dialect, with weights to six significant digits."""
    lines = []
    if declarations:
        for kind, constants in _declared_constants(model).items():
            spelled = ", ".join(spell_constant(constant, model.dialect) for constant in constants)
            lines.append(f"{kind} = {{{spelled}}}")
        lines += [_format_declaration(p, model.dialect) for p in model.predicates.values()]
    group = None
    for rule in model.rules:
        if rule.group != group and declarations:
            lines += ["", f"// {rule.group}"] if rule.group and len(model.groups) > 1 else [""]
        group = rule.group
        lines.append(format_rule(rule, model.dialect))
    return "\n".join(lines) + "\n"


def _declared_constants(model: Model) -> dict[str, dict[Constant, None]]:
    """In a pracmln file that has no `?x`, only a declaration shows `anna` to be a constant."""
    declared = {kind: dict.fromkeys(constants) for kind, constants in model.constants.items()}
    if model.dialect == "pracmln" and not variable_names(model.rules):
        for term, kind in (
            use for rule in model.rules for use in model.typed_terms(rule.with_scale)
        ):
            if isinstance(term, str):
                declared.setdefault(kind, {})[term] = None
    return declared


def write_model(model: Model, path: str | PathLike[str]) -> None:
    Path(path).write_text(format_model(model), encoding="utf-8")


def _format_declaration(predicate: Predicate, dialect: str) -> str:
    types = ", ".join(predicate.arguments)
    prefix = f"{predicate.returns} " if predicate.returns else ""
    star = "*" if predicate.closed and dialect == "tuffy" else ""
    return star + prefix + predicate.name + (f"({types})" if types else "")
