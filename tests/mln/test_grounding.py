import numpy as np
import pytest
from oracle import random_problem

import mln
from mln.grounding import joins, relations

DECLARED = "thing = {A, B}\nP(thing)\nQ(thing)\nR(thing)\nF(thing, thing)\n"


def assert_same_distribution(network, oracle):
    """Every world that the network can express has the oracle's score, less one constant."""
    columns, costs = oracle.columns(network), network.factor_costs()
    worlds = oracle.worlds[:, columns]
    sums = worlds @ network.graph.to_scipy().T
    scores = -np.where((network.low <= sums) & (sums <= network.high), costs, 0).sum(axis=1)
    true = np.add.reduceat(worlds.astype(int), network.variable_starts[:-1], axis=1)
    allowed = ((true <= 1) & ((true == 1) | network.optional)).all(axis=1)
    allowed &= ~np.delete(oracle.worlds, columns, axis=1).any(axis=1) & np.isfinite(scores)
    assert np.array_equal(allowed, np.isfinite(oracle.scores))
    assert np.ptp(scores[allowed] - oracle.scores[allowed]) < 1e-9


def test_factors_agree_with_the_naive_grounder(random_networks):
    for network, oracle in random_networks:
        assert_same_distribution(network, oracle)


def test_sampling_blocks_grouping_and_ranked_keys_change_nothing(monkeypatch):
    for name, value in (("BLOCK_ROWS", 2), ("SAMPLE_ROWS", 2), ("_WORTH_GROUPING", 0)):
        monkeypatch.setattr(joins, name, value)
    monkeypatch.setattr(relations, "_PACKING_LIMIT", 2)
    monkeypatch.setattr(relations, "_DENSE_SLOTS_PER_ROW", 0)
    checked = 0
    for seed in range(200, 260):
        question, oracle = random_problem(seed)
        if oracle.possible and (network := network_if_supported(question)):
            assert_same_distribution(network, oracle)
            checked += 1
    assert checked > 30


def network_if_supported(question):
    try:
        return question.grounder().network()
    except mln.MlnError as error:
        if "not supported" not in error.cause:
            raise
        return None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2 P(x) <=> Q(x)", "1 P(x) v !Q(x)\n1 !P(x) v Q(x)"),
        ("2 P(x) => Q(x) ^ R(x)", "1 !P(x) v Q(x)\n1 !P(x) v R(x)"),
        ("2 P(x) ^ Q(x)", "-2 !P(x) v !Q(x)"),
        ("3 P(x) ^ (Q(x) v R(x))", "1.5 P(x)\n1.5 Q(x) v R(x)"),
        ("2 P(x) ^ (Q(x) v !Q(x))", "1 P(x)"),
        ("1 P(x) => EXIST y F(x,y)", "1 !P(x) v F(x,A) v F(x,B)"),
        ("1 P(x) => (forall y F(x,y))", "1 !P(x) v F(x,y)"),
        ("1 P(x) => Q(x) => R(x)", "1 (P(x) => Q(x)) => R(x)"),
        ("1 *P(x) v Q(x)", "1 P(x) v Q(x)\n1 !P(x) v Q(x)"),
        ("1 F(+x, y) ^ P(y)", "1 F(A, y) ^ P(y)\n1 F(B, y) ^ P(y)"),
        ("1 !F(x, _)", "1 !F(x, A) ^ !F(x, B)"),
        (
            "1 EXIST y F(x,y) ^ P(y)",
            ".25 F(x,A) v F(x,B)\n.25 F(x,A) v P(B)\n.25 P(A) v F(x,B)\n.25 P(A) v P(B)",
        ),
    ],
)
def test_alchemy_gives_a_formula_this_meaning(ask, written, meant):
    found, expected = (
        ask(DECLARED + "0.3 Q(x)\n" + text, "", "P,Q,R,F").marginals().probabilities()
        for text in (written, meant)
    )
    assert found == pytest.approx(expected)
    assert {round(chance, 4) for chance in found.values()} != {0.5, 0.5744}


def test_pracmln_weighs_the_whole_formula(ask):
    model = "t = {A}\nPa(t)\nQ(t)\nRa(t)\n2 Pa(x) => Q(x) ^ Ra(x)"
    chances = [ask(model, "", "Pa", d).marginals().probabilities() for d in ("alchemy", "pracmln")]
    assert [round(found["Pa(A)"], 2) for found in chances] == [0.32, 0.26]


@pytest.mark.parametrize(
    ("formula", "true"),
    [
        ("P(x) => Q(x + 1).", [3]),
        ("P(x) => Q(x * 5).", []),
        ("P(x) => Q(succ(plus(x, 1))).", [4]),
        ("P(x) ^ y > x => Q(y).", [3, 4]),
        ("x % 2 = 0 => Q(x).", [0, 2, 4]),
        ("P(x) ^ (y - 4) / x = -1 => Q(y).", [1, 2]),
        ("P(x) ^ x / y = 1 => Q(y).", [2]),
        ("P(x) => Q(half(x)).", [1]),
        ("half(x) = 2 => Q(x).", [4]),
        ('substr("3", concat(x, "a")) => Q(x).', [3]),
    ],
)
def test_functions_and_arithmetic(ask, formula, true):
    model = f"n = {{0, ..., 4}}\nP(n)\nQ(n)\nn half(n)\n-1 Q(x)\n{formula}"
    answer = ask(model, "P(2)\n1 = half(2)\n2 = half(4)", "Q").most_probable()
    assert answer.true_atoms() == [f"Q({n})" for n in true]


def test_real_valued_evidence_scales_a_feature(ask):
    model = "t = {A, B, C}\nreal Size(t)\nBig(t)\n2 Size(x) * Big(x)"
    found = ask(model, "0.5 = Size(A)\n-1e0 = Size(B)", "Big").marginals().probabilities()
    assert list(found.values()) == pytest.approx(1 / (1 + np.exp([-1, 2, 0])))


@pytest.mark.parametrize(
    ("evidence", "options", "unknown"),
    [
        ("", {}, 2),
        ("!Q(A)", {}, 0),
        ("?Q(A)", {}, 1),
        ("Q(A)", {"open_world": ["Q"]}, 1),
        ("", {"closed_world": ["Q"]}, 0),
    ],
)
def test_alchemy_closes_a_predicate_that_has_evidence(ask, evidence, options, unknown):
    network = ask(DECLARED + "1 P(x) => Q(x)", evidence, "P", **options).grounder().network()
    assert len(network.atoms("Q").ids) == unknown


def test_hard_formulas_prune_atoms_before_they_exist():
    model = mln.parse_model(
        "Is(m, g?)\nMay(m, g, s)\nIs(x, g) => EXIST s May(x, g, s).\n1 Is(x, g)"
    )
    ids = np.arange(100_000)
    network = mln.ground(model, mln.Database(model).add("May", ids, ids, ids % 3), ["Is"])
    assert network.atom_count == network.factor_count == 100_000


def test_a_pruned_atom_has_probability_zero(ask):
    found = ask(DECLARED + "P(x) => Q(x).", "Q(A)", "P").marginals().probabilities()
    assert found == {"P(A)": 0.5, "P(B)": 0.0}


def test_a_cardinality_constraint_is_one_factor(ask):
    question = ask("n = {1, ..., 500}\nP(n)\n1 P(x)\nATMOST 7 x P(x).", "", "P")
    answer = question.most_probable()
    assert answer.network.hard.sum() == 1
    assert len(answer.true_atoms()) == 7


def test_an_oversized_model_is_refused_naming_the_formula(ask):
    model = "n = {1, ..., 900}\nF(n, n)\n1 F(x, x)\n1 F(x, y) ^ F(y, z) ^ F(z, w) => F(x, w)"
    with pytest.raises(mln.TooLargeError, match=r"<model>:4: .*656,\d+,\d+,\d+ groundings, is F"):
        ask(model, "", "F").grounder().network()
    with pytest.raises(mln.TooLargeError, match="<model>:2: F would have 810,000 unknown atoms"):
        ask(model, "", "F", memory_limit=1e6).grounder()


def test_folds_and_ablations_are_masks(tmp_path):
    (tmp_path / "one.mln").write_text(DECLARED + "1 P(x) => Q(x)\nQ(x) => R(x).")
    (tmp_path / "two.mln").write_text("-2 R(x)")
    model = mln.read_model([tmp_path / "one.mln", tmp_path / "two.mln"])
    whole, first = (mln.ground(m, mln.Database(m), "P,Q,R") for m in (model, model.select(["one"])))

    def chances(network):
        return mln.marginals(network).probabilities

    assert chances(whole.only(["one"])) == pytest.approx(chances(first))
    fold = whole.component_of == 1
    assert chances(whole.subset(fold)) == pytest.approx(chances(whole)[fold])
    assert whole.subset(fold).atom_name(0) == "P(B)"
    assert chances(mln.concatenate([whole, whole])) == pytest.approx(np.tile(chances(whole), 2))
    with pytest.raises(mln.MlnError, match="whole components"):
        whole.subset(np.arange(whole.atom_count) == 0)
    with pytest.raises(mln.MlnError, match="did you mean two"):
        whole.only(["twoo"])


def test_a_model_built_in_python_is_the_same(smokers):
    friends = mln.Predicate("Friends", ("person", "person"))
    smokes, cancer = mln.Predicate("Smokes", ("person",)), mln.Predicate("Cancer", ("person",))
    x, y = mln.variables("x y")
    rules = [
        mln.Rule(smokes(x) >> cancer(x), 1.5),
        mln.Rule(friends(x, y) >> smokes(x).iff(smokes(y)), 1.1),
        mln.Rule(cancer(x), -0.8),
    ]
    assert [r.formula for r in rules] == [r.formula for r in smokers.model.rules]
    model = mln.Model([friends, smokes, cancer], rules)
    evidence = mln.Database(model).add("Friends", ["Anna", "Bob"], ["Bob", "Chris"])
    question = mln.Question(model, evidence.add("Smokes", ["Anna"]), "Smokes,Cancer")
    assert question.marginals().probabilities() == smokers.marginals().probabilities()


def test_a_component_is_the_same_whatever_is_grounded_with_it():
    model = mln.parse_model(
        "On(n)\nFew(n, n)\nMany(n, n)\nLit(n)\nOn(x) => Lit(x).\n"
        "1 Few(x, y) ^ Many(y, z) ^ On(x) => On(z)"
    )
    random = np.random.default_rng(0)
    few, many = random.integers(30, size=(2, 25)), random.integers(30, size=(2, 60))
    others = 100 + random.integers(30, size=(2, 500))
    networks = []
    for pairs in (few, np.hstack([few, others])):  # which table is the smaller decides the joins
        evidence = mln.Database(model).add("Few", *pairs).add("Many", *many).add("Lit", range(30))
        networks.append(mln.ground(model, evidence, ["On"]).graph)
    assert np.array_equal(networks[0].indices, networks[1].indices)


def test_a_clause_of_thousands_of_literals_grounds(ask):
    formula = " v ".join(f"!P({n})" for n in range(1200))
    network = ask(f"P(n)\n1 {formula}", "", "P").grounder().network()
    assert network.graph.degrees.tolist() == [1200]
