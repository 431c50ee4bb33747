"""The front door for inference: a model, evidence and a query in; named atoms out."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mln.database import Database
from mln.errors import MlnError
from mln.grounding.grounder import Grounder, open_predicates
from mln.inference.marginals import Marginals, marginals
from mln.inference.most_probable import Solution, most_probable
from mln.inference.soft_evidence import effective_weights
from mln.logic import ANY, Atom, Constant, Variable
from mln.model import Model
from mln.network import Network
from mln.progress import Progress, silent
from mln.syntax.evidence import parse_query
from mln.syntax.writing import format_atom

MOST_PRUNED_ATOMS_LISTED = 1_000_000

Query = str | Sequence[str | Atom]


@dataclass(frozen=True)
class Question:
    """A model with its evidence, and what is asked of it. See `ground` for the other fields."""

    model: Model
    evidence: Database
    query: Query
    open_world: Collection[str] = ()
    closed_world: Collection[str] = ()
    memory_limit: float | None = None

    @property
    def atoms(self) -> list[Atom]:
        """The query, as atoms that may hold variables."""
        atoms = []
        for part in [self.query] if isinstance(self.query, str) else self.query:
            atoms += parse_query(self.model, part) if isinstance(part, str) else [part]
        if not atoms:
            raise MlnError("the query is empty")
        return atoms

    def grounder(self, skip_zero_weights: bool = True) -> Grounder:
        """A constant that only the query names joins its type, as one in the evidence does."""
        atoms, evidence = self.atoms, self.evidence.without(())
        for atom in atoms:
            for term, kind in self.model.typed_terms(atom):
                evidence.add_constants(kind, [term] if isinstance(term, int | str) else [])
        names = [atom.predicate for atom in atoms]
        unlisted = open_predicates(self.model, evidence, names, self.open_world, self.closed_world)
        return Grounder(self.model, evidence, unlisted, self.memory_limit, skip_zero_weights)

    def most_probable(self, *, progress: Progress = silent, **options: Any) -> "Answer":
        """The options are those of `mln.most_probable`."""
        network = self.grounder().network(progress)
        weights = effective_weights(network)
        result = most_probable(network, weights, progress=progress, **options)
        return Answer(self, network, result)

    def marginals(self, *, progress: Progress = silent, **options: Any) -> "Answer":
        """The options are those of `mln.marginals`."""
        network = self.grounder().network(progress)
        result = marginals(network, effective_weights(network), progress=progress, **options)
        return Answer(self, network, result)


@dataclass(frozen=True)
class Answer:
    """The query atoms that the evidence does not state, with what inference found."""

    question: Question
    network: Network
    result: Solution | Marginals

    def true_atoms(self) -> list[str]:
        """Those of the most probable world."""
        if not isinstance(self.result, Solution):
            raise MlnError("marginals give no world; ask for the most probable one")
        return [name for name, _ in self._named(self.result.world)]

    def probabilities(self) -> dict[str, float]:
        return self._by_name(self._marginals.probabilities)

    def errors(self) -> dict[str, float]:
        """The standard error of each probability."""
        return self._by_name(self._marginals.errors)

    @property
    def _marginals(self) -> Marginals:
        if not isinstance(self.result, Marginals):
            raise MlnError("the most probable world has no probabilities; ask for marginals")
        return self.result

    def _by_name(self, values: np.ndarray) -> dict[str, float]:
        every = np.ones(len(values), bool)
        found = {name: float(values[atom]) for name, atom in self._named(every)}
        return found | {name: 0.0 for name in self._pruned() if name not in found}

    def _named(self, chosen: np.ndarray) -> Iterator[tuple[str, int]]:
        dialect = self.network.model.dialect
        for predicate, asked in self._patterns().items():
            table = self.network.atoms(predicate)
            table = table.take(chosen[table.ids])
            for atom, constants in zip(table.ids.tolist(), table.rows(), strict=True):
                if constants in asked:
                    yield format_atom(predicate, constants, dialect), atom

    def _pruned(self) -> Iterator[str]:
        """Names among which are the atoms that a hard formula ruled out before they were made."""
        model = self.network.model
        for predicate, asked in self._patterns().items():
            domains = [self.network.domains[kind] for kind in model.predicates[predicate].types]
            few = math.prod(map(len, domains)) <= MOST_PRUNED_ATOMS_LISTED
            if predicate in self.network.pruned and few:
                batches = self.question.evidence.facts.get(predicate, ())
                stated = {row for facts in batches for row in facts.rows()}
                for constants in product(*domains):
                    if constants in asked and constants not in stated:
                        yield format_atom(predicate, constants, model.dialect)

    def _patterns(self) -> dict[str, "_Patterns"]:
        patterns: dict[str, _Patterns] = {}
        for atom in self.question.atoms:
            patterns.setdefault(atom.predicate, _Patterns()).add(atom)
        return patterns


class _Patterns:
    """The query atoms of one predicate; `in` tells whether some constants match one of them."""

    def __init__(self) -> None:
        self.ground: set[tuple] = set()
        self.general: list[tuple] = []
        self.everything = False

    def add(self, atom: Atom) -> None:
        variables = [term for term in atom.arguments if isinstance(term, Variable)]
        self.everything |= len(set(variables)) == len(atom.arguments)
        (self.general.append if variables else self.ground.add)(atom.arguments)

    def __contains__(self, constants: tuple[Constant, ...]) -> bool:
        if self.everything or constants in self.ground:
            return True
        return any(self._matches(pattern, constants) for pattern in self.general)

    @staticmethod
    def _matches(pattern: tuple, constants: tuple[Constant, ...]) -> bool:
        wanted = (constants[pattern.index(t)] if isinstance(t, Variable) else t for t in pattern)
        return all(t == ANY or w == c for t, w, c in zip(pattern, wanted, constants, strict=True))
