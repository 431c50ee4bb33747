"""Evidence on the organism that a mention's gene belongs to."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from math import log1p

from gn.cues import VIRUS
from gn.evidence.context import Context, Rows, predicate
from gn.knowledge import CELL_LINE, SPECIES, Entity
from gn.mentions import Mention
from gn.spelling import shape

_HUMAN, _NONE = "human", "none"
_NO_HINT = (VIRUS, "bacterium", "mammal")
# "human recombinant X" names the species of X; "in mice, X" does not.
_ADJACENT_WORDS = 1


@predicate
def species_cue(context: Context) -> Rows:
    """The organism named just before the mention, in its sentence, and in the article."""
    if not context.mentions:
        return
    article = _summary(_organisms(context.entities))
    opening = context.entities_between(0, context.article.document.sections[0].end)
    whole = (f"article {article}", f"title {_summary(_organisms(opening))}")
    adjacent = {x: _adjacent(context, x) for x in context.mentions}
    for uses in context.by_name.values():
        elsewhere = _summary([adjacent[x] for x in uses if adjacent[x]])
        for x in uses:
            sentence = _summary(_organisms(context.entities_beside[x]))
            cues = _cues(article, sentence, elsewhere, adjacent[x], _casing(context.mentions[x]))
            yield from zip(repeat(x), whole + cues)


@cache
def _cues(article: str, sentence: str, elsewhere: str, adjacent: str, case: str) -> tuple[str, ...]:
    """A near cue counts for more or less by what the whole article is about."""
    near = {"sentence": sentence, "name": elsewhere, "adjacent": adjacent}
    return (
        *(f"{place} {near[place]}" for place in ("sentence", "adjacent") if near[place]),
        *(f"{place} {_coarse(cue)} in {_coarse(article)}" for place, cue in near.items() if cue),
        f"case {case} in {_coarse(article)}",
    )


@predicate
def species_count(context: Context) -> Rows:
    """How often the article names each organism, and how its other genes are capitalised."""
    counts = Counter(e.value for e in context.entities if e.kind in (SPECIES, CELL_LINE))
    values = {organism: log1p(count) for organism, count in counts.items()}
    named = _organisms(context.entities)
    if named:
        values["human share"] = 2 * named.count(_HUMAN) / len(named) - 1
    cases = Counter(_casing(context.mentions[uses[0]]) for uses in context.by_name.values())
    values |= {f"case {case}": count / (cases.total() + 1) for case, count in cases.items()}
    return ((x, label, value) for x in context.mentions for label, value in values.items())


@predicate
def in_article(context: Context) -> Rows:
    """An article goes by the number of its first section."""
    return ((x, context.first_section) for x in context.mentions)


@predicate
def article_word(context: Context) -> Rows:
    """The article's words as a vector of unit length."""
    words = sorted(context.words) if context.mentions else []
    return ((context.first_section, word, len(words) ** -0.5) for word in words)


def _organisms(entities: Iterable[Entity]) -> list[str]:
    hints = (entity.value for entity in entities if entity.kind in (SPECIES, CELL_LINE))
    return [organism for organism in hints if organism not in _NO_HINT]


def _summary(organisms: list[str]) -> str:
    """ "none", one organism, or "human+" or "+human" with the commonest other, the leader first."""
    if len(set(organisms)) < 2:
        return organisms[0] if organisms else _NONE
    others = Counter(organism for organism in organisms if organism != _HUMAN)
    (other, count), humans = others.most_common(1)[0], organisms.count(_HUMAN)
    if not humans:
        return other
    return f"{_HUMAN}+{other}" if humans >= count else f"{other}+{_HUMAN}"


def _coarse(summary: str) -> str:
    """Rodent genes share the names of human ones; those of other organisms mostly do not."""
    groups = {_HUMAN: _HUMAN, _NONE: _NONE, "mouse": "rodent", "rat": "rodent"}
    return "+".join(groups.get(organism, "other") for organism in summary.split("+"))


def _adjacent(context: Context, x: int) -> str:
    mention, text = context.mentions[x], context.article.document.text
    for entity in reversed(context.entities_beside[x]):
        gap = text[entity.end : mention.start]
        if entity.kind == SPECIES and entity.start < mention.end:
            is_near = len(gap.split()) <= _ADJACENT_WORDS and not set(gap) & set(",;:)")
            return entity.value if is_near else ""
    return ""


def _casing(mention: Mention) -> str:
    """Human symbols are in capitals, rodent ones have one, and a prefix may tell: hRad9, mPer2."""
    name = mention.name
    letters = shape(name).replace("0", "").replace("-", "")
    if " " in name:
        return "phrase"
    if letters.startswith("aA") and name[1].isupper():
        return f"{name[0]} prefix" if name[0] in "hmrdx" else "mixed"
    if letters == "Aa":
        is_symbol = any(match.kind == "symbol" for match in mention.matches.values())
        return "Symbol" if is_symbol else "Name"
    return {"A": "capitals", "a": "small"}.get(letters, "mixed")
