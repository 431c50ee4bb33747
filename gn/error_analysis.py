"""Why a link is wrong or missing. Each error that the scorer counts is of exactly one kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from biodata.document import DOMAIN, FAMILY, Document
from biodata.kb import KnowledgeBase
from gn.mentions import Article
from gn.scoring import Comparison, Link, compare, links, touches


class Kind(Enum):
    NOT_A_GENE = "Wrong link: no gene is annotated there"
    FAMILY = "Wrong link: a family, a domain, or a gene without an ID"
    OTHER_SPECIES = "Wrong link: another species' gene"
    WRONG_GENE = "Wrong link: another human gene is meant"
    TWICE = "Wrong link: one mention is linked twice"
    NO_SPAN = "Missed: no mention was found there"
    NO_CANDIDATE = "Missed: the gene is not among the candidates"
    OUTRANKED = "Missed: another candidate was chosen"
    UNLINKED = "Missed: the gene is a candidate, but nothing was linked"
    MERGED = "Missed: one link spans two mentions of the gene"


@dataclass(frozen=True)
class LinkError:
    kind: Kind
    start: int
    end: int
    given: tuple[int, ...]
    wanted: tuple[int, ...]
    """The gold IDs there; for a wrong link, of any species."""


def find_errors(
    article: Article, linked: Document, kb: KnowledgeBase, *, partly_annotated: bool = False
) -> Iterator[LinkError]:
    """Against the gold annotations of `article.document`. A mention that gets the wrong gene is
    two errors, as it is to the scorer: a wrong link and a missed one."""
    gold = article.document
    comparison = compare(gold, linked.genes, kb, partly_annotated=partly_annotated)
    of_any_species = links(gold.genes, kb, human_only=False)
    for link in comparison.wrong:
        kind = _why_wrong(link, gold, comparison, of_any_species)
        yield LinkError(kind, link[0], link[1], (link[2],), _ids_at(link, of_any_species))
    for link in comparison.missed:
        given = _ids_at(link, comparison.given)
        yield LinkError(_why_missed(link, article, given), link[0], link[1], given, (link[2],))


def _why_wrong(
    link: Link, gold: Document, comparison: Comparison, of_any_species: list[Link]
) -> Kind:
    if human := _ids_at(link, comparison.wanted):
        return Kind.TWICE if link[2] in human else Kind.WRONG_GENE
    if _ids_at(link, of_any_species):
        return Kind.OTHER_SPECIES
    groups = [each for each in gold.annotations if each.type in (FAMILY, DOMAIN)]
    is_marked = touches(link, [(each.start, each.end) for each in (*groups, *gold.genes)])
    return Kind.FAMILY if is_marked else Kind.NOT_A_GENE


def _why_missed(link: Link, article: Article, given: tuple[int, ...]) -> Kind:
    if link[2] in given:
        return Kind.MERGED
    mentions = [each for each in article.mentions if touches(link, [(each.start, each.end)])]
    if not mentions:
        return Kind.NO_SPAN
    if not any(link[2] in mention.candidates for mention in mentions):
        return Kind.NO_CANDIDATE
    return Kind.OUTRANKED if given else Kind.UNLINKED


def _ids_at(link: Link, others: list[Link]) -> tuple[int, ...]:
    return tuple(sorted({other[2] for other in others if touches(link, [other[:2]])}))
