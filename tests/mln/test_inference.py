import _thread
import threading
import time

import numpy as np
import pytest
from oracle import random_problem

import mln
from mln.inference import integer_program


def glass(count, seed=0, neighbours=5):
    """A frustrated model, too wide for elimination from about 60 atoms up."""
    random = np.random.default_rng(seed)
    model = mln.parse_model(
        "On(n)\nreal Tie(n, n)\nreal Pull(n)\n1 Tie(x, y) * (On(x) <=> On(y))\n1 Pull(x) * On(x)"
    )
    pairs = np.unique(random.integers(count, size=(neighbours * count, 2)), axis=0)
    evidence = mln.Database(model).add("Tie", *pairs.T, values=random.normal(size=len(pairs)))
    evidence.add("Pull", np.arange(count), values=random.normal(size=count))
    return mln.ground(model, evidence, ["On"])


@pytest.mark.parametrize("method", ["auto", "maxwalksat", "exact"])
def test_the_most_probable_world_is_the_one_enumeration_finds(random_networks, method):
    for network, oracle in random_networks:
        solution = mln.most_probable(network, method=method)
        assert oracle.score_of(network, solution.world) == pytest.approx(oracle.scores.max())
        assert solution.exact == (0 if method == "maxwalksat" else solution.components)


def test_the_integer_program_finds_and_proves_the_optimum(random_networks):
    for network, oracle in random_networks[::2]:
        world, bound = integer_program.solve(network, network.factor_costs())
        assert oracle.score_of(network, world) == pytest.approx(oracle.scores.max())
        assert bound == pytest.approx(-network.score(world), abs=1e-5)


@pytest.mark.parametrize(("method", "error"), [("exact", 1e-6), ("mcsat", 0.02), ("gibbs", 0.02)])
def test_marginals_agree_with_enumeration(random_networks, method, error):
    for network, oracle in random_networks:
        found = mln.marginals(network, method=method)
        assert found.probabilities == pytest.approx(oracle.marginals(network), abs=error)
        assert found.converged


def test_impossible_models_are_refused_by_every_method():
    refused = 0
    for seed in range(400):
        question, oracle = random_problem(seed)
        if not oracle.possible:
            asks = (question.most_probable, question.marginals)
            for method in ("auto", ("maxwalksat", "bp")[seed % 2]):
                with pytest.raises(mln.MlnError, match=r"hold|not supported"):
                    asks[seed % 2](method=method)
            refused += 1
    assert refused > 10


def test_belief_propagation_is_exact_on_a_tree(ask):
    model = """n = {1, ..., 7}
        c = {A, B, C}
        Is(n, c!)
        On(n)
        1.3 Is(x, A) v Is(x, B) v On(x)
        -0.7 Is(x, A)
        -0.4 On(x) ^ x > 2
        EXACTLY 2 x On(x) ^ x < 5.
        1.5 On(6) <=> On(7)
        0.9 ATLEAST 2 x On(x) ^ x > 3 ^ x < 7"""
    exact, found = (ask(model, "", "Is,On").marginals(method=m) for m in ("exact", "bp"))
    assert found.probabilities() == pytest.approx(exact.probabilities(), abs=1e-6)
    assert found.result.converged


def test_a_long_chain_is_narrow_enough_to_be_exact(ask):
    model = "t = {1, ..., 3000}\nOn(t)\n2 On(x) <=> On(x + 1)\n1 On(1)"
    answer = ask(model, "", "On").marginals()
    assert answer.result.exact == 1
    expected = 0.5 + np.tanh(0.5) ** 3 / 2
    assert answer.probabilities()["On(3)"] == pytest.approx(expected)


def test_samplers_cross_a_chain_of_hard_equivalences(ask):
    question = ask("t = {1, ..., 30}\nOn(t)\nOn(x) <=> On(x + 1).\n0.02 On(x)", "", "On")
    for method in ("mcsat", "gibbs"):
        found = question.marginals(method=method).probabilities()
        assert found["On(7)"] == pytest.approx(1 / (1 + np.exp(-0.6)), abs=0.02)


def test_chains_that_disagree_say_so(ask):
    question = ask("t = {1, ..., 30}\nOn(t)\n3 On(x) <=> On(y)", "", "On")
    found = question.marginals(method="gibbs", chains=12, max_steps=200).result
    assert found.disagree.all()
    assert not found.converged
    assert question.marginals(method="mcsat").result.probabilities == pytest.approx(0.5, abs=0.02)


def test_standard_errors_describe_the_real_errors():
    network = glass(300, neighbours=1)
    exact = mln.marginals(network, method="exact", precision=1).probabilities
    found = mln.marginals(network, method="gibbs", precision=0.01)
    sampled = found.errors > 1e-4
    deviations = (found.probabilities - exact)[sampled] / found.errors[sampled]
    assert found.errors.max() <= 0.01
    assert 0.7 < deviations.std() < 1.5


def test_search_matches_a_proven_optimum_on_a_wide_model():
    network = glass(90, neighbours=3)
    searched, proven = mln.most_probable(network), mln.most_probable(network, method="exact")
    assert (searched.gap, proven.gap) == (np.inf, 0)
    assert network.score(searched.world) == pytest.approx(network.score(proven.world))


def test_the_exact_solver_reports_its_gap_at_the_time_limit():
    solution = mln.most_probable(glass(600), method="exact", time_limit=0.5, effort=0.1)
    assert solution.exact < solution.components
    assert 0 < solution.gap < np.inf
    with pytest.raises(mln.TooLargeError, match="too wide"):
        mln.marginals(glass(600), method="exact")


def test_a_component_gets_the_same_answer_whatever_runs_beside_it():
    alone, count = glass(150), 150
    together = mln.concatenate([glass(200, seed=1), alone])
    for jobs in (1, 3):
        world = mln.most_probable(together, effort=0.05, jobs=jobs).world
        assert np.array_equal(world[-count:], mln.most_probable(alone, effort=0.05).world)
        options = {"method": "mcsat", "precision": 0.1}
        found = mln.marginals(together, jobs=jobs, **options).probabilities
        assert np.array_equal(found[-count:], mln.marginals(alone, **options).probabilities)


@pytest.mark.parametrize(
    "run",
    [
        lambda network, size: mln.most_probable(network, method="maxwalksat", effort=size),
        lambda network, size: mln.marginals(network, precision=1e-9, max_steps=int(4 + 1e3 * size)),
    ],
)
def test_an_interrupt_stops_a_compiled_loop(run):
    network = glass(2000)
    run(network, 0.01)
    before = threading.active_count()
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        run(network, 1e6)
    for _ in range(200):
        time.sleep(0.05 * (threading.active_count() > before))
    assert threading.active_count() <= before


def test_soft_evidence_is_a_prior_in_tuffy_and_a_posterior_in_pracmln(ask):
    model, evidence = "Aa(t)\nBb(t)\n2 !Aa(x) v Bb(x)", "0.7 Aa(X)\n0.2 Bb(X)"
    fixed = ask(model, evidence, "Aa,Bb", "pracmln").marginals().probabilities()
    assert fixed == pytest.approx({"Aa(X)": 0.7, "Bb(X)": 0.2}, abs=1e-6)
    prior = ask(model, evidence, "Aa", "tuffy").marginals().probabilities()
    true = 0.7 * (0.2 + 0.8 * np.exp(-2))
    assert prior["Aa(X)"] == pytest.approx(true / (true + 0.3))
    with pytest.raises(mln.ContradictionError, match="no distribution"):
        ask("Aa(t)\nBb(t)\n!Aa(x) v Bb(x).", evidence, "Aa", "pracmln").marginals()


def test_soft_evidence_on_a_functional_argument(ask):
    found = ask("t = {A, B, C}\nIs(t!)", "0.5 Is(A)", "Is", "pracmln").marginals().probabilities()
    assert list(found.values()) == pytest.approx([0.5, 0.25, 0.25], abs=1e-6)
