"""Why an atom has its value: the ground formulas that it takes part in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mln.answers import Question
from mln.errors import MlnError
from mln.grounding.grounder import RULE, Grounder
from mln.grounding.queries import GroundClauses, all_rows
from mln.inference.most_probable import most_probable
from mln.inference.soft_evidence import effective_weights
from mln.logic import Formula, substitute, variables_in
from mln.model import Rule
from mln.network import Network
from mln.syntax.evidence import parse_query
from mln.syntax.writing import format_formula


@dataclass(frozen=True)
class Grounding:
    """One ground clause of a rule. Breaking it costs `cost`, which is infinite if it is hard."""

    rule: Rule
    formula: Formula
    cost: float
    clause: GroundClauses

    @property
    def atoms(self) -> list[int]:
        return [abs(literal) - 1 for literal in self.clause.literals.tolist() if literal]

    def is_broken(self, world: np.ndarray) -> bool:
        _, literals, counted, low, high = self.clause
        true = (literals != 0) & (world[abs(literals) - 1] == (literals > 0))
        plain = len(literals) - counted[0]
        return not true[:plain].any() and bool(low[0] <= true[plain:].sum() <= high[0])


@dataclass(frozen=True)
class Reason:
    """What a ground formula adds to the log odds of the atom: above 0 for it, below 0 against."""

    effect: float
    formula: str
    rule: Rule


@dataclass(frozen=True)
class Explanation:
    """The reasons, strongest first, with all other atoms as in the most probable world.

    For an atom of a functional block the odds are against `rival`: the block's true atom or, if
    the atom is itself the true one, the runner-up. `None` is the block's staying empty.
    """

    atom: str
    true: bool
    rival: str | None
    reasons: tuple[Reason, ...]
    indifferent: int


def explain(question: Question, atom: str, **options: Any) -> Explanation:
    """The options are those of `mln.most_probable`."""
    grounder = question.grounder()
    network = grounder.network()
    target, weights = find_atom(network, atom), effective_weights(network)
    world = most_probable(network, weights, **options).world
    variable = network.variable_of[target]
    block = list(range(*network.variable_starts[variable : variable + 2]))
    found = list(groundings_of(grounder, block, weights))

    def costs(true_atom: int | None) -> np.ndarray:
        changed = world.copy()
        changed[block] = [member == true_atom for member in block]
        return np.array([g.cost if g.is_broken(changed) else 0.0 for g in found])

    rivals: list[int | None] = [member for member in block if member != target]
    if network.optional[variable] or not rivals:
        rivals.insert(0, None)
    rival = min(rivals, key=lambda other: costs(other).sum())
    effects: dict[tuple[str, Rule], float] = {}
    for grounding, without, with_it in zip(found, costs(rival), costs(target), strict=True):
        key = (format_formula(grounding.formula, network.model.dialect), grounding.rule)
        effects[key] = effects.get(key, 0.0) + (0.0 if without == with_it else without - with_it)
    reasons = [
        Reason(float(effect), *key) for key, effect in effects.items() if abs(effect) > 1e-12
    ]
    return Explanation(
        atom=network.atom_name(target),
        true=bool(world[target]),
        rival=None if rival is None else network.atom_name(rival),
        reasons=tuple(sorted(reasons, key=lambda reason: (-abs(reason.effect), reason.formula))),
        indifferent=len(effects) - len(reasons),
    )


def find_atom(network: Network, text: str) -> int:
    atoms = parse_query(network.model, text, "the atom")
    if len(atoms) != 1 or any(variables_in(*atoms[0].arguments)):
        raise MlnError(f"{text} is not one ground atom, such as Smokes(Anna)")
    if (number := network.find(atoms[0].predicate, atoms[0].arguments)) is not None:
        return number
    raise MlnError(
        f"{text} is not an unknown atom: it is evidence, or its predicate is closed, "
        "or a hard formula rules it out, or one of its constants is not known"
    )


def groundings_of(
    grounder: Grounder, atoms: Collection[int], weights: np.ndarray | None = None
) -> Iterator[Grounding]:
    """The ground clauses that hold any of some unknown atoms, before equal ones are merged."""
    for job in grounder.jobs():
        names = job.query.named_variables()
        for rows in all_rows(job.query.joins(names, open_only=True)):
            clauses = job.query.ground_clauses(rows)
            hits = np.flatnonzero(np.isin(abs(clauses.literals) - 1, list(atoms)))
            for row in np.unique(np.searchsorted(clauses.starts, hits, side="right") - 1):
                number = (
                    rows.columns[RULE][row] if RULE in rows.columns else job.template.numbers[0]
                )
                rule = grounder.model.rules[number]
                binding = zip(names, grounder.constants(job.query, rows, names, row), strict=True)
                weight = (rule.weight or 0.0) if weights is None else weights[number]
                cost = np.inf if rule.hard else weight * job.clause.share * rows.multipliers[row]
                formula = substitute(rule.formula, dict(binding))
                yield Grounding(rule, formula, float(cost), clauses.row(row))
