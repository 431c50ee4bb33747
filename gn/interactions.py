"""Interaction pairs from links, for the paper's Table 5: two genes that one sentence names."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from biodata.document import Document
from biodata.kb import KnowledgeBase
from biodata.text import Span
from gn.mentions import Article
from gn.scoring import Counts, Link, is_human, links, set_counts, touches

Pair = tuple[int, int]
"""Two different human genes, the lower ID first."""


def pair_counts(gold: Document, linked: Document, kb: KnowledgeBase) -> Counts:
    """Every pair that a sentence links, against the document's annotated relations."""
    given = {_pair(a[2], b[2]) for a, b in _in_one_sentence(linked, kb)}
    return set_counts(annotated_pairs(gold, kb), given)


def stated_pair_counts(gold: Document, linked: Document, kb: KnowledgeBase) -> Counts:
    """Only the IDs are in question: the gold mentions say which names interact.

    This is the paper's setting. It keeps the relations whose two genes share a sentence, and
    takes as predicted every pair of IDs that was given to their mentions there.
    """
    related, found = annotated_pairs(gold, kb), links(linked.genes, kb, human_only=True)
    wanted, given = set(), set()
    for a, b in _in_one_sentence(gold, kb):
        if (pair := _pair(a[2], b[2])) in related:
            wanted.add(pair)
            firsts, seconds = ([k[2] for k in found if touches(k, [side[:2]])] for side in (a, b))
            given |= {_pair(i, j) for i in firsts for j in seconds if i != j}
    return set_counts(wanted, given)


def annotated_pairs(document: Document, kb: KnowledgeBase) -> set[Pair]:
    """The relations of any type between two different human genes."""
    pairs = set()
    for relation in document.relations:
        ids = {int(id) for id in (relation.first, relation.second) if id.isdecimal()}
        genes = {gene for gene in map(kb.current_id, ids) if is_human(gene, kb)}
        if len(genes) == 2:
            pairs.add(_pair(*genes))
    return pairs


def pooled(article: Article, linked: Document, kb: KnowledgeBase) -> Document:
    """Links as a document-level system has them: each mention gets every ID that its name got."""
    ids_at: dict[Span, set[int]] = defaultdict(set)
    ids_of: dict[str, set[int]] = defaultdict(set)
    for link in linked.genes:
        ids_at[link.start, link.end].update(link.ids)
    for mention in article.mentions:
        ids_of[mention.key] |= ids_at[mention.start, mention.end]
    chosen = [(each, gene, None) for each in article.mentions for gene in sorted(ids_of[each.key])]
    return article.with_links(chosen, kb)


def _in_one_sentence(document: Document, kb: KnowledgeBase) -> Iterator[tuple[Link, Link]]:
    """Links of two different mentions to two different genes."""
    by_sentence = defaultdict(list)
    for link in links(document.genes, kb, human_only=True):
        by_sentence[document.sentence_at(link[0])].append(link)
    for sentence in by_sentence.values():
        yield from ((a, b) for a, b in combinations(sentence, 2) if a[:2] != b[:2] and a[2] != b[2])


def _pair(one: int, another: int) -> Pair:
    return min(one, another), max(one, another)
