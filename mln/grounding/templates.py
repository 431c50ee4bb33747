"""Rules that differ only in their constants share a template, and so ground in one query.

A learned model has thousands of such rules: one for each constant of a `+` variable.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

from mln.grounding.clauses import Clause, Clausifier, Literal
from mln.grounding.domains import Domain
from mln.logic import And, Atom, Compare, Constant, Formula, Term, Variable, map_leaves
from mln.model import Model, Rule


@dataclass(frozen=True)
class Template:
    """Rule `numbers[i]` is these clauses with the constants `settings[i]` in their `slots`."""

    rule: Rule
    numbers: tuple[int, ...]
    slots: tuple[str, ...]
    settings: tuple[tuple[Constant, ...], ...]
    clauses: tuple[Clause, ...]
    types: Mapping[str, str]


_compiled: WeakKeyDictionary[Model, dict[tuple, list[Template]]] = WeakKeyDictionary()


def compile_templates(
    model: Model, domains: Mapping[str, Domain], hidden: frozenset[str], skip_zero_weights: bool
) -> list[Template]:
    """Kept for the model's next grounding, unless a quantifier was expanded over a domain."""
    known = _compiled.setdefault(model, {})
    if (hidden, skip_zero_weights) in known:
        return known[hidden, skip_zero_weights]
    alike: dict[tuple, list[tuple[int, Rule, dict]]] = defaultdict(list)
    for number, rule in enumerate(model.rules):
        if not (skip_zero_weights and rule.weight == 0 and not rule.fixed):
            general, slots = _without_constants(model, rule)
            shape = (number,) if rule.hard or rule.per_constant else (general.with_scale,)
            alike[shape].append((number, general, slots))

    templates, reusable = [], True
    for members in alike.values():
        number, rule, slots = members[0]
        if len(members) == 1:
            rule, slots = model.rules[number], {}
        types = model.variable_types(rule.with_scale)
        clausifier = Clausifier(model, domains, hidden, types, rule.place)
        clauses = tuple(_in_order(c, rule) for c in clausifier.clauses(rule.formula, rule.hard))
        reusable &= not clausifier.used_domains
        numbers = tuple(member[0] for member in members)
        settings = tuple(tuple(constant for constant, _ in member[2]) for member in members)
        templates.append(Template(rule, numbers, tuple(slots.values()), settings, clauses, types))
    if reusable:
        known[hidden, skip_zero_weights] = templates
    return templates


def _without_constants(model: Model, rule: Rule) -> tuple[Rule, dict[tuple[Constant, str], str]]:
    slots: dict[tuple[Constant, str], str] = {}

    def slot(term: Term, kind: str) -> Term:
        if not isinstance(term, int | str):
            return term
        return Variable(slots.setdefault((term, kind), f"${len(slots)}"))

    def generalize(leaf: Atom | Compare) -> Formula:
        if isinstance(leaf, Compare):
            return leaf
        types = model.predicates[leaf.predicate].types
        return Atom(leaf.predicate, tuple(map(slot, leaf.arguments, types)))

    general = map_leaves(rule.with_scale, generalize)
    if rule.scale is None:
        return replace(rule, formula=general), slots
    assert isinstance(general, And)
    scale, formula = general.parts
    assert isinstance(scale, Atom)
    return replace(rule, scale=scale, formula=formula), slots


def _in_order(clause: Clause, rule: Rule) -> Clause:
    """Unordered `+` variables ground in one order only."""
    pairs = pairwise(map(Variable, rule.unordered))
    order = tuple(Literal(Compare("sortsAfter", pair), False) for pair in pairs)
    return replace(clause, conditions=clause.conditions + order)
