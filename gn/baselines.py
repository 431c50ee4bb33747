"""The three baselines of the paper's Table 2, which link without disambiguating."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from biodata.document import Document
from biodata.errors import InputError, unknown
from biodata.kb import KnowledgeBase
from gn.mentions import Article

BASELINES: dict[str, Callable[[Sequence[int], Random], Sequence[int]]] = {
    "precision": lambda genes, _: genes if len(genes) == 1 else (),
    "recall": lambda genes, _: genes,
    "random": lambda genes, random: [random.choice(genes)],
}
"""Of several candidates they keep none, all, or one."""


def baseline(
    name: str, articles: Iterable[Article], kb: KnowledgeBase, seed: int = 0
) -> list[Document]:
    if name not in BASELINES:
        raise InputError(unknown("baseline", name, BASELINES))
    linked = []
    for article in articles:
        # A stream of its own makes an article's links independent of the others.
        random = Random(f"{seed} {article.document.text}")
        chosen = [
            (mention, gene, None)
            for mention in article.mentions
            if mention.candidates
            for gene in BASELINES[name](mention.candidates, random)
        ]
        linked.append(article.with_links(chosen, kb))
    return linked
