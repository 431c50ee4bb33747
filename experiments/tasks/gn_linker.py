"""How each row of `task: gn` gets its links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import gn
from biodata.document import Annotation, Document
from biodata.kb import KnowledgeBase
from experiments.task import Evaluator, Outcome, System, Units
from experiments.tasks.gn_measures import Gold
from gn.interactions import pooled
from gn.maximum_entropy import Candidates, MaximumEntropy

TAGGED, MAXIMUM_ENTROPY = "tagged", "maximum_entropy"
BASELINES = (*gn.BASELINES, TAGGED, MAXIMUM_ENTROPY)


@dataclass(frozen=True, eq=False)
class Prepared:
    """What a system starts from. Systems share each part where they can."""

    articles: Sequence[gn.Article]
    network: gn.ArticleNetwork | None = None
    features: Sequence[Candidates] = ()
    pooled: bool = False


@dataclass(frozen=True, eq=False)
class Linker(Evaluator):
    prepared: Mapping[System, Prepared]
    peers: Mapping[str, Mapping[int, Document]]
    """Each peer's links, for the units that it has."""
    gold: Sequence[Gold]
    settings: gn.Settings
    kb: KnowledgeBase

    def evaluate(self, system: System, train: Units, test: Units, seed: int) -> Outcome:
        prepared, weights = self.prepared[system], None
        articles = [prepared.articles[unit] for unit in test]
        if prepared.network:
            seen, unseen = map(prepared.network.select, (train, test))
            options = {"jobs": 1, **self.settings.learner_options}
            weights = gn.Weights.of(seen.network, seen.learn(self.settings.learner, **options))
            vector, threshold = weights.vector(unseen.network), self.settings.threshold
            linked = unseen.infer(vector, threshold=threshold) if articles else []
        elif system.baseline == MAXIMUM_ENTROPY:
            examples = [(self.gold[unit].document, prepared.features[unit]) for unit in train]
            model = MaximumEntropy.fit(examples, self.kb)
            linked = [model.link(prepared.articles[u], prepared.features[u]) for u in test]
        elif system.baseline == TAGGED:
            linked = list(map(_unlinked_mentions, articles))
        elif (stored := self.peers.get(str(system.baseline))) is not None:
            linked = [stored.get(u) or self.gold[u].document.with_annotations(()) for u in test]
        else:
            linked = gn.baseline(str(system.baseline), articles, self.kb, seed)
        if prepared.pooled:
            linked = [pooled(*pair, self.kb) for pair in zip(articles, linked, strict=True)]
        counts = [self.gold[unit].links(each) for unit, each in zip(test, linked, strict=True)]
        return Outcome(counts, linked, weights)


def _unlinked_mentions(article: gn.Article) -> Document:
    text = article.document.text
    return article.document.with_annotations(
        Annotation(each.start, each.end, text[each.start : each.end]) for each in article.mentions
    )
