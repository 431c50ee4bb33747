"""Fits the local scores, and gives each training article those of a model that has not seen it."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import mln
from biodata.errors import InputError
from gn.evidence import Context
from gn.evidence.scores import SCORE_PREDICATES
from gn.knowledge import Knowledge
from gn.local_scores import (
    ALONE,
    BIAS,
    GENE_MODEL,
    HUMAN_MODEL,
    NO_SCORER,
    OTHER_MODEL,
    LocalScorer,
    Table,
    features,
    layout,
)
from gn.mentions import Article
from gn.network import observed_predicates, without_cycle_collection
from gn.scoring import is_human
from gn.settings import LocalSettings

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_ITERATIONS, _DECIMALS = 80, 4
# The uses of a name, and for the species the genes of an article, are far from independent.
_NAME_DISCOUNT, _ARTICLE_DISCOUNT = 0.25, 0.75


def check_local_settings(settings: LocalSettings, formulas: mln.Model) -> None:
    for name in settings.gene + settings.gene_discourse:
        layout(name)
    for name in settings.species + settings.species_discourse:
        if layout(name)[0]:
            raise InputError(f"{name} is about a candidate, so it cannot tell a mention's species")
    needed = SCORE_PREDICATES.intersection(observed_predicates(formulas))
    if needed and not settings.gene:
        raise InputError(f"{min(needed)} needs local scores: list their predicates in `local.gene`")


@without_cycle_collection()
def with_local_scores(
    articles: Sequence[Article], training: int, knowledge: Knowledge, settings: LocalSettings
) -> tuple[LocalScorer, list[Article]]:
    """A scorer that has learned from the first `training` articles, and all of them scored."""
    if not settings.gene:
        return NO_SCORER, list(articles)
    examples = _Examples(articles[:training], knowledge, settings)
    part = np.array([crc32(each.document.id.encode()) % settings.folds for each in articles])
    whole = examples.fit(np.ones(training, bool), with_other=True)
    others = [examples.fit(part[:training] != fold) for fold in range(settings.folds)]
    return whole, [
        (others[part[index]] if index < training else whole)(each, knowledge, each.document.pmid)
        for index, each in enumerate(articles)
    ]


@dataclass(frozen=True)
class _Design:
    """The features of every mention, and those of every candidate, in the same columns."""

    columns: list[tuple[str, str]]
    of_mentions: sparse.csr_array
    of_candidates: sparse.csr_array

    @classmethod
    def of(cls, contexts: Sequence[Context], predicates: Sequence[str]) -> Self:
        columns = {(BIAS, ""): 0} | {(name, ""): n for n, name in enumerate(predicates, 1)}
        pairs = ((x, gene) for context in contexts for x, _, gene in context.candidates)
        count = sum(len(context.mentions) for context in contexts)
        row_of = {pair: row for row, pair in enumerate(pairs, count)}
        rows, places, values = array("i", range(count)), array("i", [0] * count), array("d")
        values.extend([1.0] * count)
        for context in contexts:
            for name in predicates:
                for mentions, found in features(context, name):
                    numbers = [columns.setdefault((name, f[1]), len(columns)) for f in found]
                    amounts = [value for _, _, value in found]
                    for x in mentions:
                        rows.extend([x if f[0] is None else row_of[x, f[0]] for f in found])
                        places.extend(numbers)
                        values.extend(amounts)
        matrix = sparse.csr_array((values, (rows, places)), (count + len(row_of), len(columns)))
        return cls(list(columns), matrix[:count], matrix[count:])

    def without(self, predicates: Collection[str]) -> Self:
        kept = [n for n, (name, _) in enumerate(self.columns) if name not in predicates]
        matrices = (each[:, kept] for each in (self.of_mentions, self.of_candidates))
        return type(self)([self.columns[n] for n in kept], *matrices)

    def table(self, weights: Floats) -> Table:
        table: dict[str, dict[str, float]] = {}
        for (name, trait), weight in zip(
            self.columns, weights.round(_DECIMALS).tolist(), strict=True
        ):
            if weight or not trait:
                table.setdefault(name, {})[trait] = weight
        return table


class _Examples:
    """The training articles' features and answers, worked out once for all folds."""

    def __init__(
        self, articles: Sequence[Article], knowledge: Knowledge, settings: LocalSettings
    ) -> None:
        contexts, count = [], 0
        for article in articles:
            contexts.append(Context(article, knowledge, count, 0, article.document.pmid))
            count += len(contexts[-1].mentions)
        self.settings = settings
        self.genes = _Design.of(contexts, settings.gene + settings.gene_discourse)
        self.species = _Design.of(contexts, settings.species + settings.species_discourse)
        kb, mentions, candidates = knowledge.kb, [], []
        for index, context in enumerate(contexts):
            for x, mention in context.mentions.items():
                ids = context.article.gold_ids(mention, kb)
                human = {gene for gene in ids if is_human(gene, kb)}
                # Another organism's gene is taken to be the ortholog of one that has its name.
                right = human or (mention.sure_candidates if ids else ())
                uses = len(context.by_name[mention.key])
                mentions.append((index, bool(human), ids != human, bool(right or not ids), uses))
                candidates += [
                    (x, gene in right, mention.is_lent(gene)) for gene in mention.candidates
                ]
        self.article, self.is_human, self.is_other, self.is_answered, self.uses = (
            np.array(mentions, np.intp).reshape(-1, 5).T
        )
        self.owner, self.is_right, self.is_lent = np.array(candidates, np.intp).reshape(-1, 3).T

    def fit(self, articles: Mask, with_other: bool = False) -> LocalScorer:
        chosen, settings, models = articles[self.article], self.settings, {}
        importance = chosen * self.is_answered * self.uses.astype(float) ** -_NAME_DISCOUNT
        for end, left_out in ("", ()), (ALONE, settings.gene_discourse):
            design, rows = self.genes.without(left_out), (self.is_lent == 0) | (end != ALONE)
            design = replace(design, of_candidates=design.of_candidates[rows])
            choices = self.owner[rows], self.is_right[rows]
            weights = fit_choices(design, *choices, importance, settings.gene_l2)
            models[GENE_MODEL + end] = design.table(weights)

        is_gene = self.is_human | self.is_other
        genes_in_article = np.bincount(self.article, is_gene).clip(1)[self.article]
        importance = chosen * is_gene * (genes_in_article / 10) ** -_ARTICLE_DISCOUNT
        questions = [
            (HUMAN_MODEL, self.is_human, ()),
            (HUMAN_MODEL + ALONE, self.is_human, settings.species_discourse),
            *([(OTHER_MODEL, self.is_other, ())] if with_other else []),
        ]
        for name, answers, left_out in questions:
            # A yes or no is a choice with one candidate, which has no features of its own.
            design = self.species.without(left_out)
            design = replace(design, of_candidates=sparse.csr_array(design.of_mentions.shape))
            each = np.arange(len(answers))
            weights = fit_choices(design, each, answers, importance, settings.species_l2)
            models[name] = design.table(weights)
        return LocalScorer(models)


def fit_choices(
    design: _Design, owner: Any, is_right: Any, importance: Floats, l2: float
) -> Floats:
    """A conditional logit in which choosing nothing scores 0, and any right candidate will do."""
    # Imported here: only training needs it.
    from scipy.optimize import minimize

    kept = importance > 0
    rows = kept[owner]
    mentions, candidates = design.of_mentions[kept], design.of_candidates[rows]
    owner, is_right, importance = (kept.cumsum() - 1)[owner[rows]], is_right[rows], importance[kept]

    def by_mention(values: Floats) -> Any:
        return np.bincount(owner, values, len(importance))

    has_none = by_mention(is_right) == 0
    # Steps are measured in units that make rare and common features about as sensitive.
    squares = mentions.power(2).T @ importance + candidates.power(2).T @ importance[owner]
    units = (l2 + 0.05 * squares) ** -0.5

    def loss(steps: Floats) -> tuple[float, Floats]:
        weights = steps * units
        odds = np.exp((candidates @ weights + (mentions @ weights)[owner]).clip(-30, 30))
        total, right = 1 + by_mention(odds), has_none + by_mention(odds * is_right)
        slopes = importance[owner] * odds * (1 / total[owner] - is_right / right[owner])
        gradient = candidates.T @ slopes + mentions.T @ by_mention(slopes) + l2 * weights
        return importance @ np.log(total / right) + l2 * weights @ weights / 2, gradient * units

    options = {"maxiter": _ITERATIONS}
    return minimize(loss, 0 * units, jac=True, method="L-BFGS-B", options=options).x * units
