import re
from collections import defaultdict
from dataclasses import replace

import pytest

import gn
from biodata.corpora import load_corpus
from biodata.document import FAMILY, Annotation, Document
from biodata.errors import InputError
from biodata.kb import KnowledgeBase
from gn.scoring import compare_mentions, span_counts

TP53, MDM2, MOUSE_GENE = 7157, 4193, 22059


def document(*links, id="1"):
    marks = [Annotation(start, end, "", ids=tuple(ids)) for start, end, *ids in links]
    return Document.from_parts(id, [("abstract", "x" * 50)]).with_annotations(marks)


@pytest.mark.parametrize(
    ("gold", "predicted", "counts"),
    [
        ([(0, 5, TP53)], [(4, 9, TP53)], [1, 1, 1]),
        ([(0, 5, TP53)], [(5, 9, TP53)], [0, 1, 1]),
        ([(0, 5, TP53)], [(0, 5, MDM2)], [0, 1, 1]),
        ([(0, 9, TP53)], [(0, 3, TP53), (5, 9, TP53)], [1, 2, 1]),
        ([(0, 9, TP53, MDM2)], [(0, 3, TP53), (5, 9, MDM2)], [2, 2, 2]),
        ([(0, 5, TP53)], [(0, 5, TP53), (0, 5, TP53)], [1, 1, 1]),
        ([(0, 5, MOUSE_GENE)], [(0, 5, TP53)], [0, 1, 0]),
    ],
)
def test_instance_counts(kb, gold, predicted, counts):
    scores = gn.score([document(*gold)], [document(*predicted)], kb)
    assert scores.instance.counts.tolist() == [counts]


def test_counts_are_summed_over_documents_and_a_missing_one_has_no_links(kb):
    gold = [document((0, 5, TP53), (10, 15, TP53)), document((0, 5, MDM2), id="2")]
    scores = gn.score(gold, [document((0, 5, TP53))], kb)
    found = scores.instance
    assert (found.precision, found.recall, found.f) == pytest.approx((1, 1 / 3, 0.5))
    assert scores.document.counts.tolist() == [[1, 1, 1], [0, 0, 1]]


@pytest.mark.parametrize(
    ("spans", "counts"),
    [
        ([(0, 9)], (1, 1, 1)),
        ([(0, 4)], (1, 1, 1)),
        ([(0, 4), (5, 9)], (1, 1, 1)),
        ([(0, 5)], (0, 1, 1)),
    ],
)
def test_a_span_is_exactly_the_gold_one_or_an_alternative(spans, counts):
    assert span_counts(replace(document((0, 9)), alternatives=((0, 4), (5, 9))), spans) == counts


def test_recognition_takes_any_overlap_with_a_human_gene(kb):
    gold = document((0, 5, TP53, MDM2), (10, 15, MOUSE_GENE), (20, 25, TP53))
    assert compare_mentions(gold, document((3, 8), (10, 15)).genes, kb).counts == (1, 2, 2)


def test_other_species_count_on_request(kb):
    mouse = [document((0, 5, MOUSE_GENE))]
    assert gn.score(mouse, mouse, kb, human_only=False).instance.f == 1


def test_wrong_links_are_excused_where_the_gold_is_silent(kb):
    gold, predicted = document((0, 5, TP53)), [document((0, 5, MDM2), (20, 25, MDM2))]
    family = Annotation(20, 25, "", FAMILY, (MDM2,))
    with_family = gold.with_annotations([*gold.annotations, family])
    for scores, given in [
        (gn.score([with_family], predicted, kb), 2),
        (gn.score([replace(with_family, unscored=((20, 25),))], predicted, kb), 1),
        (gn.score([gold], predicted, kb, partly_annotated=True), 1),
    ]:
        assert scores.instance.counts.tolist() == [[0, given, 1]]


def test_predictions_for_another_corpus_are_refused(kb):
    with pytest.raises(InputError, match="document 9 has predictions but no gold"):
        gn.score([document()], [document(id="9")], kb)


def test_gnormplus_gets_its_known_scores(data_folder):
    table = data_folder / "corpora/peers/bc2gn-test/gnormplus.realigned.tsv"
    links = defaultdict(list)
    for line in table.read_text().splitlines()[1:]:
        pmid, start, end, _, ids = line.split("\t")
        links[pmid].append((int(start), int(end), *map(int, re.findall(r"\d+", ids))))
    predicted = [document(*found, id=pmid) for pmid, found in links.items()]
    scores = gn.score(load_corpus("gn-test"), predicted, KnowledgeBase.load())
    assert (scores.instance.f, scores.document.f) == pytest.approx((0.8698, 0.8911), abs=5e-5)
