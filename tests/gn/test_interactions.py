from dataclasses import replace

import pytest

from biodata.document import Relation
from biodata.errors import InputError
from gn.interactions import pair_counts, pooled, stated_pair_counts
from gn.maximum_entropy import MaximumEntropy, describe

TP53, MDM2, CDK2 = 7157, 4193, 1017


@pytest.fixture
def linked(article, kb):
    """The article, and a function that gives each of its four mentions an ID, or none."""
    found = article("[TP53] binds [MDM2].", "[TP53] is stable. So is [CDK2].")

    def link(*genes):
        chosen = zip(found.mentions, genes, strict=True)
        return found.with_links([(mention, gene, None) for mention, gene in chosen if gene], kb)

    return found, link


def test_a_pair_is_two_genes_of_one_sentence(linked, kb):
    _, link = linked
    relations = [(MDM2, TP53), (TP53, CDK2), (TP53, TP53), (TP53, "D001943")]
    gold = replace(
        link(TP53, MDM2, TP53, CDK2),
        relations=tuple(Relation("Bind", str(one), str(another)) for one, another in relations),
    )
    assert pair_counts(gold, gold, kb) == (1, 1, 2)
    assert stated_pair_counts(gold, gold, kb) == (1, 1, 1)
    assert stated_pair_counts(gold, link(CDK2, MDM2, TP53, None), kb) == (0, 1, 1)
    assert pair_counts(gold, link(None, MDM2, TP53, None), kb) == (0, 0, 2)


def test_pooling_gives_a_name_all_its_ids_everywhere(linked, kb):
    found, link = linked
    document = pooled(found, link(TP53, None, MDM2, None), kb)
    assert [(each.text, *each.ids) for each in document.genes] == [
        ("TP53", MDM2),
        ("TP53", TP53),
    ] * 2


def test_maximum_entropy_learns_which_articles_are_about_human_genes(article, knowledge, kb):
    human, mouse = (article(f"The {kind} [TP53] gene.") for kind in ("human", "mouse"))
    examples = [
        (human.with_links([(human.mentions[0], TP53, None)], kb), describe(human, knowledge)),
        (mouse.document, describe(mouse, knowledge)),
    ]
    model = MaximumEntropy.fit(examples * 5, kb)
    unseen = [article(f"The {kind} [MDM2] gene.") for kind in ("human", "mouse")] + [article("No")]
    links = [model.link(each, describe(each, knowledge)).genes for each in unseen]
    assert [[each.ids for each in genes] for genes in links] == [[(MDM2,)], [], []]
    with pytest.raises(InputError, match="both right and wrong"):
        MaximumEntropy.fit(examples[:1], kb)
