from itertools import product

import numpy as np
import pytest
import torch

import mln

PLANTED = np.array([1.5, 0.8, -1.0, -0.5, 1.2, 0.7])
MODEL = """
Cue(item)
Smokes(item)
Cancer(item)
Colour(item, colour!)
colour = {Red, Green, Blue}
Smokes(x) => Cancer(x)
Cue(x) => Smokes(x)
Smokes(x)
Cancer(x)
Cancer(x) ^ Colour(x, Red)
Colour(x, Blue)
Colour(x, Green) => Smokes(x).
"""


@pytest.fixture(scope="module")
def planted():
    """Independent items, each drawn from the model's distribution by listing its worlds."""
    model, random, count = mln.parse_model(MODEL), np.random.default_rng(0), 6000
    database = mln.Database(model).add_constants("item", range(count))
    states = [
        s for s in product((0, 1), (0, 1), ("Red", "Green", "Blue")) if s[0] or s[2] != "Green"
    ]
    for cue in (0, 1):
        features = [
            (not s or c, not cue or s, s, c, c and colour == "Red", colour == "Blue")
            for s, c, colour in states
        ]
        chances = np.exp(np.array(features, float) @ PLANTED)
        items = np.arange(cue, count, 2)
        drawn = random.choice(len(states), len(items), p=chances / chances.sum())
        smokes, cancer, colours = (np.array(column)[drawn] for column in zip(*states, strict=True))
        database.add("Cue", items[: len(items) * cue]).add("Colour", items, colours)
        database.add("Smokes", items[smokes == 1]).add("Cancer", items[cancer == 1])
    return mln.training_example(model, database, ["Smokes", "Cancer", "Colour"])


@pytest.mark.parametrize(
    "learner",
    [
        mln.PseudoLikelihood(),
        mln.ConditionalLikelihood(expectations="exact"),
        mln.ConditionalLikelihood(expectations="sampled", iterations=30, steps=1),
    ],
    ids=["pseudo", "exact", "sampled"],
)
def test_learning_recovers_planted_weights(planted, learner):
    assert learner.fit(*planted).weights_[:6] == pytest.approx(PLANTED, abs=0.25)


def test_sampled_expectations_find_the_optimum_that_exact_ones_do(random_networks):
    for network, oracle in random_networks[:4]:
        copies = mln.concatenate([network] * 40)
        drawn = np.random.default_rng(0).choice(len(oracle.worlds), 40, p=oracle.chances)
        world = oracle.worlds[drawn][:, oracle.columns(network)].ravel()
        exact, sampled = (
            mln.ConditionalLikelihood(l2=2, expectations=kind).fit(copies, world).weights_
            for kind in ("exact", "sampled")
        )
        assert sampled == pytest.approx(exact, abs=0.1)


@pytest.fixture(scope="module")
def separable():
    """Labels that planted weights give as the most probable world."""
    model = mln.parse_model(
        "real Size(item, kind)\nOn(item)\nPair(item, item)\n"
        "Size(x, +k) * On(x)\nPair(x, y) => (On(x) <=> On(y))"
    )
    random, items = np.random.default_rng(1), np.arange(800)
    evidence = mln.Database(model).add("Pair", items[::2], items[1::2])
    for kind in range(3):
        evidence.add("Size", items, np.full(800, kind), values=random.normal(size=800))
    network = mln.ground(model, evidence, ["On"])
    weights = np.array([0, 3.0, 2.0, -1.0, 0.0])
    return network, mln.most_probable(network, weights).world, weights


@pytest.mark.parametrize("learner", [mln.Perceptron(), mln.MaxMargin()], ids=["perceptron", "svm"])
def test_margin_learners_recover_the_planted_direction(separable, learner):
    network, world, planted = separable
    weights = learner.fit(network, world).weights_
    assert weights @ planted / np.linalg.norm(weights) / np.linalg.norm(planted) > 0.99
    assert (mln.most_probable(network, weights).world == world).mean() > 0.97


def test_a_predicate_s_loss_trades_precision_for_recall():
    model, random = (
        mln.parse_model("real Size(t)\nOn(t)\nSize(x) * On(x)\nOn(x)"),
        np.random.default_rng(0),
    )
    sizes = random.normal(size=400)
    network = mln.ground(model, mln.Database(model).add("Size", range(400), values=sizes), ["On"])
    world = sizes + random.normal(size=400) > 0

    def predicted(**losses):
        weights = mln.MaxMargin(**losses).fit(network, world).weights_
        return mln.most_probable(network, weights).world.mean()

    assert predicted(false_positive={"On": 10}) < 0.35 < 0.65 < predicted(false_negative={"On": 10})


def test_priors_shrink_and_l1_drops_a_useless_weight(separable):
    network, world, _ = separable
    free, shrunk, sparse = (
        mln.PseudoLikelihood(**prior).fit(network, world).weights_
        for prior in ({}, {"l2": 50}, {"l1": 25})
    )
    assert np.linalg.norm(shrunk) < np.linalg.norm(free) / 3
    assert free[4] != 0
    assert sparse[4] == 0
    assert sparse[2] > 0.3


@pytest.mark.parametrize("name", list(mln.LEARNERS))
def test_a_learned_model_keeps_fixed_and_hard_formulas_and_reads_back(name):
    model = mln.parse_model("Has(doc, word)\nOn(doc)\n@0.25 On(d)\nHas(d, +w) => On(d)\nOn(D1).")
    texts = ['Has(D1, "a b")\nOn(D1)\nHas(D2, C)', 'Has(D1, "a b")\nOn(D1)\nHas(D3, E)\nOn(D3)']
    databases = [mln.parse_evidence(model, text) for text in texts]
    learned = mln.parse_model(
        mln.format_model(mln.learn(model, databases, ["On"], mln.LEARNERS[name]()))
    )
    fixed, c, e, _, hard = learned.rules
    assert (fixed.weight, fixed.fixed, hard.hard) == (0.25, True, True)
    assert c.source == "Has(d, C) => On(d)"
    assert c.weight < 0 <= e.weight


def test_generative_learning_fits_every_predicate():
    model = mln.parse_model("t = {1, ..., 10}\nP(t)\nQ(t)")
    database = mln.Database(model).add("P", [1, 2]).add("Q", range(1, 8))
    learned = mln.learn(mln.with_unit_clauses(model, "P,Q"), [database])
    assert [r.weight for r in learned.rules] == pytest.approx(np.log([2 / 8, 7 / 3]), abs=0.02)


@pytest.mark.parametrize(
    ("formula", "data", "message"),
    [
        ("P(x) => Q(x, A).", "P(X)\nQ(X, B)", "<model>:4: the data breaks the hard formula"),
        ("P(x) => E(x).", "P(X)\nQ(X, B)", "<model>:4: the hard formula .* for x = X"),
        ("P(x)", "P(X)\nQ(Y, B)", "<model>:2: the data makes 0 atoms true"),
        ("P(x)", "Q(X, B)\n?P(X)", "<evidence>:2: unknown or soft atoms"),
        ("P(x)", "Q(X, B)\nP(X)\n!P(X)", "<evidence>:3: !P.X. contradicts"),
    ],
)
def test_training_data_that_cannot_be_is_refused(formula, data, message):
    model = mln.parse_model(f"P(t)\nQ(t, u!)\nE(t)\n{formula}")
    with pytest.raises(mln.MlnError, match=message):
        mln.learn(model, [mln.parse_evidence(model, data)], ["P", "Q"])


def test_the_layer_gives_the_exact_log_likelihood_and_its_gradient(random_networks):
    for network, oracle in random_networks[:8]:
        world = mln.most_probable(network).world
        layer, columns = (
            mln.MarkovLogicLayer(network, expectations="exact"),
            oracle.columns(network),
        )
        scores = torch.tensor(np.linspace(-1, 1, network.atom_count), requires_grad=True)
        totals = (
            torch.tensor(oracle.scores) + torch.tensor(oracle.worlds[:, columns] * 1.0) @ scores
        )
        expected = totals.logsumexp(0) - totals[int((2**columns)[world].sum())]
        found = layer(world, scores)
        assert found.item() == pytest.approx(expected.item())
        gradients = [torch.autograd.grad(loss, scores)[0].numpy() for loss in (found, expected)]
        assert gradients[0] == pytest.approx(gradients[1], abs=1e-7)
        weights = layer.weights.detach().clone().requires_grad_()
        assert torch.autograd.gradcheck(
            lambda w, layer=layer, world=world: layer(world, weights=w),
            weights,
            eps=1e-3,
            atol=1e-4,
        )


def test_bad_settings_are_refused():
    with pytest.raises(mln.MlnError, match="l2 must be at least 0"):
        mln.PseudoLikelihood(l2=-1)
    with pytest.raises(mln.MlnError, match="cannot use the device"):
        mln.Perceptron(device="abacus")
