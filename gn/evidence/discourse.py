"""What all the uses of a name in an article say about it together."""

import re
from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from math import log1p
from statistics import fmean

from gn.evidence.context import Context, Rows, Shared, predicate
from gn.mapping import BORROWED
from gn.mentions import Mention
from gn.names import NameIndex
from gn.spelling import CACHED_WORDS, fold, shape, terms

_MEMBER_ENDING = re.compile(r"\d{1,2}[a-z]?\d?|[a-h]\d?|alpha|beta|gamma")
_MOST_MEMBERS = 60


@predicate
def name_use(context: Context) -> Rows:
    """How the uses of a name were tagged, where they are, and the article's longer names."""
    mentions = context.mentions
    title_end = context.article.document.sections[0].end if mentions else 0
    keys = {*context.by_name, *(each.key for each in context.article.mentions)}
    groups = []
    for key, uses in context.by_name.items():
        group = context.with_twin[key]
        origins = Counter(mentions[x].origin for x in group)
        values = {f"tagged {origin}": count / len(group) for origin, count in origins.items()}
        members = sum(_is_member(other, key) for other in keys if other.startswith(key))
        values |= {
            "in title": float(mentions[min(group)].start < title_end),
            "once": float(len(group) == 1),
            "share": 3 * len(group) / (len(mentions) + 5),
            "members in article": log1p(members),
            "plural in article": float(f"{key}s" in keys),
            "mean gene": fmean(mentions[x].gene_probability for x in group),
            "top gene": max(mentions[x].gene_probability for x in group),
            "mean other": fmean(mentions[x].other_probability for x in group),
        }
        groups.append((uses, [row for row in values.items() if row[1]]))
    return Shared(groups)


@predicate
def name_context(context: Context) -> Rows:
    """The words on each side of all the uses of a name."""
    tokens, groups = context.article.tokens, []
    sides = {
        x: (
            f"before {''.join(tokens.words[max(inside.start - 1, 0) : inside.start]).lower()}",
            f"after {''.join(tokens.words[inside.stop : inside.stop + 1]).lower()}",
        )
        for x, inside in context.tokens_of.items()
    }
    for key, uses in context.by_name.items():
        group = context.with_twin[key]
        seen = Counter(word for x in group for word in sides[x])
        groups.append((uses, [(word, (n / len(group)) ** 0.5 / 2) for word, n in seen.items()]))
    return Shared(groups)


def _is_member(key: str, stem: str) -> bool:
    return key.startswith(stem) and bool(_MEMBER_ENDING.fullmatch(key, len(stem)))


@predicate
def generality(context: Context) -> Rows:
    """How many genes a name would fit: "RXR" has RXRA and RXRB, and many are "ubiquitin ligase"."""
    names = context.knowledge.names

    def describe(mention: Mention) -> Rows:
        for role, name in ("name", mention.name), ("twin", mention.twin):
            if name:
                yield f"{role} members", log1p(_members(names, fold(name))) / 2
                kind = "phrase" if " " in name else "word" if name[1:].islower() else "symbol"
                yield f"{role} {kind} fits", log1p(_fitted(names, name)) / 2
        if mention.twin.endswith("s"):
            yield "twin plural", 1.0
        if mention.wider:
            yield "has wider", 1.0
        if not mention.name[-1].isalpha():
            yield "numbered", 1.0

    return context.each_name(describe)


@lru_cache(CACHED_WORDS)
def _members(names: NameIndex, stem: str) -> int:
    """The number of genes whose name is this one with a number or a letter."""
    keys = names.folded.keys
    first = bisect_left(keys, stem)
    longer = (key for key in keys[first : first + _MOST_MEMBERS] if _is_member(key, stem))
    return len({int(names.genes[names.folded[key][0]]) for key in longer})


@lru_cache(CACHED_WORDS)
def _fitted(names: NameIndex, name: str) -> int:
    """The number of genes that have a name with all of these words."""
    rows, *others = sorted((names.by_term[term] for term in terms(name) or [""]), key=len)
    for listed in others:
        rows = rows[listed.take(listed.searchsorted(rows), mode="clip") == rows]
    return len(set(names.genes[rows].tolist()))


@predicate
def standing(context: Context) -> Rows:
    """How a match suits the form of the name, the fame of the gene and the words around."""
    kb = context.knowledge.kb

    def describe(mention: Mention) -> Rows:
        form = "phrase" if " " in mention.name else shape(mention.name)[:3]
        for gene in mention.candidates:
            match = mention.matches.get(gene) or mention.twin_matches[gene]
            how = match.how if gene in mention.matches else f"twin {match.strength}"
            fame = log1p(kb.publication_count(gene, context.own_pmid)) / 2 - 2
            yield gene, f"{how} {form}", 0.5
            yield gene, f"{match.strength} {match.kind} fame", fame / 2
            if match.how == BORROWED:
                yield gene, "likeness", 2 * match.similarity
                yield gene, "borrowed beside known", float(bool(mention.sure_candidates))
            if mention.wider and mention.span_of(gene) != mention.wider:
                yield gene, "inside a wider name", 1.0

    return context.each_name(describe)


@predicate
def tagged_match(context: Context) -> Rows:
    """A loose match needs more of the tagger's belief than an exact one."""
    for x, mention, gene in context.candidates:
        match = mention.matches.get(gene)
        yield x, gene, match.how if match else "twin", mention.gene_probability
