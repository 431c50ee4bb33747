"""Markov logic the slow, plain way: substitute every constant, and list every world."""

import math
import operator
from itertools import product

import numpy as np

import mln
from mln import logic

TESTS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt}


class Oracle:
    def __init__(self, model, evidence, open_world):
        """`evidence` maps (predicate, constants) to a truth value."""
        self.model, self.domains = model, model.constants
        self.known, self.unknown = dict(evidence), []
        for predicate in model.predicates.values():
            for constants in product(*(self.domains[kind] for kind in predicate.types)):
                atom = (predicate.name, constants)
                if atom not in evidence and predicate.name in open_world:
                    self.unknown.append(atom)
                elif atom not in evidence:
                    self.known[atom] = False
        count = len(self.unknown)
        # Each atom's truth is a vector over all the worlds.
        self.worlds = (np.arange(2**count)[:, None] >> np.arange(count)) % 2 == 1
        self.values = {atom: np.full(2**count, truth) for atom, truth in self.known.items()}
        self.values |= {atom: self.worlds[:, i] for i, atom in enumerate(self.unknown)}
        self.scores = np.zeros(2**count)
        for rule in model.rules:
            self.add_rule(rule)
        for name in open_world:
            self.add_blocks(model.predicates[name])

    def bindings(self, names, types):
        for constants in product(*(self.domains[types[name]] for name in names)):
            yield dict(zip(names, constants, strict=True))

    def holds(self, formula, binding):
        def value(term):
            return binding[term.name] if isinstance(term, logic.Variable) else term

        match formula:
            case logic.Atom(name, terms) if logic.ANY in terms:
                types = self.model.predicates[name].types
                options = [
                    self.domains[kind] if term == logic.ANY else [value(term)]
                    for term, kind in zip(terms, types, strict=True)
                ]
                return np.any([self.values[name, row] for row in product(*options)], axis=0)
            case logic.Atom(name, terms):
                return self.values[name, tuple(map(value, terms))]
            case logic.Compare(test, terms):
                return np.full(len(self.worlds), TESTS[test](*map(value, terms)))
            case logic.Not(body):
                return ~self.holds(body, binding)
            case logic.Connective(parts):
                found = [self.holds(part, binding) for part in parts]
                if isinstance(formula, logic.Implies):
                    return ~found[0] | found[1]
                if isinstance(formula, logic.Iff):
                    return found[0] == found[1]
                return (np.all if isinstance(formula, logic.And) else np.any)(found, axis=0)
        names = [variable.name for variable in formula.variables]
        inner = self.bindings(names, self.model.scoped_types(formula.body, None))
        found = [self.holds(formula.body, binding | more) for more in inner]
        if isinstance(formula, logic.Count):
            count, most = np.sum(found, axis=0), formula.at_most
            return (formula.at_least <= count) & (count <= (math.inf if most is None else most))
        return (np.any if isinstance(formula, logic.Exists) else np.all)(found, axis=0)

    def add_rule(self, rule):
        features = [(rule.formula, rule.weight)]
        if self.model.dialect == "alchemy" and not rule.hard:
            features = alchemy_features(rule.formula, rule.weight)
        types = self.model.variable_types(rule.formula)
        for formula, weight in features:
            for binding in self.bindings(logic.free_names(formula), types):
                true = self.holds(formula, binding)
                self.scores += np.where(true, 0, -np.inf) if rule.hard else weight * true

    def add_blocks(self, predicate):
        blocks = {}
        for (name, constants), truth in self.values.items():
            if name == predicate.name and predicate.determined:
                key = tuple(c for i, c in enumerate(constants) if i not in predicate.determined)
                blocks[key] = blocks.get(key, 0) + truth.astype(int)
        for count in blocks.values():
            self.scores[(count > 1) | (count < predicate.exactly_one)] = -np.inf

    @property
    def possible(self):
        return np.isfinite(self.scores).any()

    @property
    def chances(self):
        weights = np.exp(self.scores - self.scores.max())
        return weights / weights.sum()

    def columns(self, network):
        """For each of a network's atoms, its column in `worlds`."""
        columns = np.zeros(network.atom_count, int)
        for name, table in network.tables.items():
            columns[table.ids] = [self.unknown.index((name, row)) for row in table.rows()]
        return columns

    def score_of(self, network, world):
        return self.scores[int((2 ** self.columns(network))[world].sum())]

    def marginals(self, network):
        return (self.chances @ self.worlds)[self.columns(network)]


def alchemy_features(formula, weight):
    """The weight, shared among the clauses of the CNF; single literals count as one conjunction."""
    clauses = [tuple(dict.fromkeys(clause)) for clause in cnf(formula, True)]
    units = [clause[0] for clause in clauses if len(clause) == 1]
    features = [logic.Or(clause) for clause in clauses if len(clause) > 1]
    features += [logic.And(tuple(units))] if units else []
    return [(feature, weight / len(features)) for feature in features]


def cnf(formula, positive):
    match formula:
        case logic.Not(body):
            return cnf(body, not positive)
        case logic.Implies((a, b)):
            return cnf(logic.Or((~a, b)), positive)
        case logic.Iff((a, b)):
            return cnf(logic.And((logic.Or((~a, b)), logic.Or((a, ~b)))), positive)
        case logic.Connective(parts):
            found = [cnf(part, positive) for part in parts]
            if isinstance(formula, logic.And) == positive:
                return [clause for clauses in found for clause in clauses]
            return [sum(choice, []) for choice in product(*found)]  # noqa: RUF017
    return [[formula if positive else ~formula]]


def random_problem(seed):
    """A small model, its evidence and its oracle, with every construct of the language in play."""
    random = np.random.default_rng(seed)
    dialect = ("alchemy", "pracmln")[seed % 2]
    constants = {"thing": (0, 1, 2), "label": ("A", "B")}
    predicates = [
        mln.Predicate("On", ("thing",)),
        mln.Predicate("Tag", ("thing", "label" + random.choice(["", "!", "?"]))),
        mln.Predicate("Flag"),
        mln.Predicate("Lit", ("label",)),
        mln.Predicate("Link", ("thing", "thing")),
        mln.Predicate("May", ("thing", "label")),
    ]
    names = {"thing": ["x", "y"], "label": ["l"]}

    def pick(options):
        return options[random.integers(len(options))]

    def atom(forced=None, blanks=True):
        options = [p for p in predicates if not forced or forced[1] in p.types]
        predicate, terms = pick(options), []
        for kind in predicate.types:
            chance = random.random()
            term = mln.Variable(pick(names[kind])) if chance < 0.8 else pick(constants[kind])
            terms.append(mln.ANY if chance > 0.94 and blanks else term)
        if forced:
            terms[predicate.types.index(forced[1])] = forced[0]
        return predicate(*terms)

    def signed(formula):
        return ~formula if random.random() < 0.4 else formula

    def quantified(any_kind):
        kind = pick(list(names))
        variable = mln.Variable(pick([*names[kind], kind[:2]]))
        body = signed(atom((variable, kind), blanks=False))
        if random.random() < 0.4:
            guard = signed(
                predicates[5](
                    *(variable if k == kind else 0 if k == "thing" else "A" for k in names)
                )
            )
            body = pick([logic.And, logic.Implies])((guard, body))
        if any_kind and random.random() < 0.6:
            if random.random() < 0.3:
                body = pick([logic.And, logic.Or])((body, signed(atom((variable, kind)))))
            return pick([mln.Exists, mln.Forall])((variable,), body)
        low, high = pick([(1, 1), (0, 1), (2, None), (1, None), (1, 2), (2, 2)])
        return mln.Count((variable,), body, low, high)

    def formula(depth, any_quantifier):
        chance = random.random()
        if depth == 0 or chance < 0.15:
            return signed(atom())
        if chance < 0.3:
            return signed(quantified(any_quantifier))
        if chance < 0.38:
            x, y = mln.variables("x y")
            test = mln.Compare(pick(list(TESTS)), (x, pick([y, 1])))
            return pick([logic.And, logic.Or])((test, signed(predicates[4](x, y))))
        connective = pick([logic.And, logic.Or, logic.Or, logic.Implies, logic.Implies, logic.Iff])
        return signed(connective(tuple(formula(depth - 1, any_quantifier) for _ in range(2))))

    rules = [
        mln.Rule(formula(2, dialect == "pracmln"), round(random.normal(0, 1), 2))
        for _ in range(random.integers(2, 6))
    ]
    rules += [mln.Rule(formula(pick([1, 2]), True), hard=True) for _ in range(random.integers(2))]
    if random.random() < 0.2:
        x, label = mln.variables("x l")
        rules.append(mln.Rule(predicates[1](x, label) >> predicates[5](x, label), hard=True))
    model = mln.Model(predicates, rules, constants, dialect)

    hidden, facts = ["On", "Tag", "Flag", "Lit"], {}
    database = mln.Database(model)
    for predicate in predicates:
        for row in product(*(constants[kind] for kind in predicate.types)):
            if random.random() < (0.08 if predicate.name in hidden else 0.7):
                facts[predicate.name, row] = truth = bool(random.random() < 0.65)
                database.add(predicate.name, *([constant] for constant in row), truth=truth)
    question = mln.Question(model, database, hidden, closed_world=["Link", "May"])
    return question, Oracle(model, facts, hidden)
