import numpy as np
import pytest

import gn
import mln
from gn.explanation import explained
from gn.formula_sets import PAPER_SETS


def test_effects_add_up_to_the_change_in_the_worlds_score(article, knowledge):
    articles = [
        article("[p21] in human cells.", "[WAF1] binds [CDK2]. So does [p21], but not [APC]."),
        article("No genes."),
        article("[APC] and [p53].", "Human [APC] rose."),
    ]
    grounded = gn.ground(articles, gn.read_formulas(PAPER_SETS), knowledge)
    network = grounded.network
    weights = np.random.default_rng(0).normal(0.5, 0.5, len(network.features))
    weights[[feature.rule.group == "prior" for feature in network.features]] = 10
    world = mln.most_probable(network, weights).world
    chances = mln.marginals(network, weights).probabilities

    def loss(*atoms):
        changed = world.copy()
        changed[[network.find(name, constants) for name, *constants in atoms]] ^= True
        return network.score(world, weights) - network.score(changed, weights)

    def total(reasons):
        return pytest.approx(sum(reason.effect for reason in reasons), abs=0.01)

    links = [link for each in explained(grounded, weights, world, chances) for link in each.genes]
    assert len(links) == len(grounded.mentions) == 8
    assert sum(len(link.explanation.runners_up) for link in links) == 5
    for x, link in enumerate(links):
        chosen = ("NormalizeTo", x, link.ids[0])
        assert total(link.explanation.reasons) == loss(chosen, ("HumanGene", x))
        for other in link.explanation.runners_up:
            assert total(other.reasons) == loss(chosen, ("NormalizeTo", x, other.gene_id))
            atom = network.find("NormalizeTo", (x, other.gene_id))
            assert other.probability == pytest.approx(chances[atom], abs=0.001)


def test_a_reason_has_the_formula_as_written_and_its_weight(packaged, demo, tmp_path):
    (tmp_path / "own.mln").write_text("1.25 NormalizeTo(x, 7157)\n")
    linked = packaged.with_formulas([tmp_path / "own.mln"])(demo, explain=True)
    link = next(link for document in linked for link in document.genes if link.ids == (7157,))
    (own,) = (reason for reason in link.explanation.reasons if reason.set == "own")
    assert (own.formula, own.effect, own.weights[0].weight) == ("NormalizeTo(x, 7157)", 1.25, 1.25)


def test_explaining_changes_no_link():
    text = "In human cells, p21 inhibits CDK2."
    plain, reasoned = gn.normalize(text), gn.normalize(text, explain=True)
    assert [(a.ids, a.details) for a in plain] == [(a.ids, a.details) for a in reasoned]
    effects = [abs(reason.effect) for reason in reasoned[0].explanation.reasons]
    assert effects == sorted(effects, reverse=True)
    assert reasoned[0].explanation.runners_up[0].probability < reasoned[0].details["probability"]


def test_nothing_to_explain():
    assert gn.normalize("It rained.", explain=True) == []
