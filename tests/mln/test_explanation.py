import json

import networkx
import numpy as np
import pytest
from oracle import random_problem

import mln


def test_reasons_add_up_to_the_change_in_log_probability():
    checked = 0
    for seed in range(24):
        question, oracle = random_problem(seed)
        try:
            network = question.grounder().network()
            world = mln.most_probable(network).world
        except mln.MlnError:
            continue
        for atom in network.atoms("On").ids:
            on, off = (np.where(np.arange(len(world)) == atom, v, world) for v in (True, False))
            found = mln.explain(question, network.atom_name(atom))
            change = oracle.score_of(network, on) - oracle.score_of(network, off)
            assert sum(reason.effect for reason in found.reasons) == pytest.approx(change)
            checked += 1
    assert checked > 30


def test_an_atom_of_a_block_is_weighed_against_its_rival(ask):
    question = ask("Is(t, c!)\n3 Is(x, A)\n2 Is(x, B)\n1 Is(X, C)", "", "Is")
    found = mln.explain(question, "Is(X, A)")
    assert (found.true, found.rival) == (True, "Is(X,B)")
    assert [(r.effect, r.formula) for r in found.reasons] == [(3, "Is(X, A)"), (-2, "Is(X, B)")]


def test_only_an_unknown_atom_can_be_explained(smokers):
    with pytest.raises(mln.MlnError, match="is not an unknown atom"):
        mln.explain(smokers, "Smokes(Anna)")
    with pytest.raises(mln.MlnError, match="not one ground atom"):
        mln.explain(smokers, "Smokes(x)")


def test_the_neighbourhood_grows_with_the_radius(smokers):
    near, far = (mln.neighbourhood(smokers, "Cancer(Bob)", radius) for radius in (1, 2))
    assert dict(near.nodes(data="kind")) == {
        "1.5 Smokes(Bob) => Cancer(Bob)": "formula",
        "-0.8 Cancer(Bob)": "formula",
        "Cancer(Bob)": "centre",
        "Smokes(Bob)": "unknown",
    }
    assert far.nodes["Friends(Anna,Bob)"]["kind"] == "evidence"
    assert mln.neighbourhood(smokers, "Cancer(Bob)", 2, limit=1).graph["left_out"] == 3


def test_a_neighbourhood_is_drawn_and_exported(smokers, tmp_path):
    graph = mln.neighbourhood(smokers, "Smokes(Bob)")
    for name in ("a.png", "a.svg", "a.graphml", "a.gexf", "a.json"):
        mln.save_graph(graph, tmp_path / name)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert networkx.utils.edges_equal(
        networkx.read_graphml(tmp_path / "a.graphml").edges, graph.edges
    )
    assert len(json.loads((tmp_path / "a.json").read_text())["nodes"]) == len(graph)
    with pytest.raises(mln.MlnError, match="must end in"):
        mln.save_graph(graph, tmp_path / "a.txt")
