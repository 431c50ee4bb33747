"""Evidence on the organism that a mention's gene belongs to."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from math import log1p

from gn.cues import VIRUS
from gn.evidence.context import Context, Rows, Shared, predicate
from gn.knowledge import CELL_LINE, SPECIES, Entity
from gn.mapping import Match
from gn.mentions import Mention
from gn.spelling import shape

_HUMAN, _NONE = "human", "none"
_NO_HINT = (VIRUS, "bacterium", "mammal")
# "human recombinant X" names the species of X; "in mice, X" does not.
_ADJACENT_WORDS = 1
_VOCABULARY_LENGTH = 3
_ATTRIBUTE = re.compile(r"[ -]?(?:[\w-]+ )?")
_LISTED = re.compile(r",? (?:and|or) (?:the )?|, |/")
_PREFIX = re.compile(r"(?:[a-z]{1,3}|[A-Z][a-z])(?=-?[A-Z])")
_HOMOLOG = re.compile("homolog|ortholog|counterpart")
_MUTANT = re.compile(r"\W{0,2}(?:[-+−]/[-+−]|KO|knock-?out|null|deficient|fl|Cre|transgenic|mice)")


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
    """How often the article names each organism."""
    counts = Counter(e.value for e in context.entities if e.kind in (SPECIES, CELL_LINE))
    values = {organism: log1p(count) for organism, count in counts.items()}
    named = _organisms(context.entities)
    if named:
        values["human share"] = 2 * named.count(_HUMAN) / len(named) - 1
    return Shared([(list(context.mentions), list(values.items()))])


@predicate
def vocabulary(context: Context) -> Rows:
    """The article's words, which tell a study of patients from one of knockouts."""
    words = sorted(context.words) if context.mentions else []
    value = _VOCABULARY_LENGTH / max(len(words), 1) ** 0.5
    return Shared([(list(context.mentions), [(word, value) for word in words])])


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


@predicate
def species_nearby(context: Context) -> Rows:
    """The article's first and last organisms, and those on each side of the mention."""
    if not context.mentions:
        return ()
    document, mentions = context.article.document, context.mentions
    hints = _hints(context)
    whole: dict[str, int] = defaultdict(int)
    for place, hint in enumerate(hints):
        word = document.text[hint.start : hint.end].lower()
        whole[f"word {word if hint.kind == SPECIES else hint.value}"] = 1
        whole[f"title {_group(hint.value)}"] |= hint.start < document.sections[0].end
        whole[f"first {_group(hint.value)}"] |= place == 0
        whole[f"last {_group(hint.value)}"] |= place == len(hints) - 1
    whole |= dict.fromkeys((f"entity {entity.kind}" for entity in context.entities), 1)
    near = _cues_by_mention(context)
    groups = [(list(mentions), [(cue, count / 2) for cue, count in whole.items() if count])]
    groups += [([x], [(cue, 1.0) for cue in cues]) for x, cues in near.items()]
    return Shared(groups)


@predicate
def species_of_others(context: Context) -> Rows:
    """The cues beside all the uses of a name, and how the article's genes are capitalised."""
    mentions, near = context.mentions, _cues_by_mention(context)
    cases = Counter(_casing(mentions[uses[0]]) for uses in context.by_name.values())
    whole = {f"case {case}": count / (cases.total() + 1) for case, count in cases.items()}
    whole |= {f"some {_casing(each)}": 0.5 for each in mentions.values() if each.sure_candidates}
    groups = [(list(mentions), list(whole.items()))]
    for key, uses in context.by_name.items():
        group = context.with_twin[key]
        pooled = Counter(cue for x in group for cue in near[x]).items()
        groups.append((uses, [(f"uses {cue}", (n / len(group)) ** 0.5) for cue, n in pooled]))
    return Shared(groups)


def _hints(context: Context) -> list[Entity]:
    return [e for e in context.entities if e.kind in (SPECIES, CELL_LINE) and e.value != VIRUS]


def _cues_by_mention(context: Context) -> dict[int, list[str]]:
    hints = _hints(context)
    return {x: _cues_near(context, x, hints) for x in context.mentions}


def _cues_near(context: Context, x: int, hints: list[Entity]) -> list[str]:
    mention, text = context.mentions[x], context.article.document.text
    sentence = context.article.document.sentences[context.sentence_of[x]]
    cues = [
        f"case {_casing(mention)}",
        f"match {min(map(_how, mention.matches.values()), default='')}",
    ]
    if len(mention.name) > 2 and (prefix := _PREFIX.match(mention.name)):
        cues.append(f"prefix {prefix[0]}")
    place = bisect_left(hints, mention.end, key=lambda hint: hint.start)
    if place:
        before = hints[place - 1]
        cues.append(f"latest {_group(before.value)}")
        if before.start >= sentence.start:
            gap = text[before.end : mention.start]
            reach = "homolog" if _HOMOLOG.search(gap) else min(len(gap.split()) // 2, 3)
            cues.append(f"before {reach} {_group(before.value)}")
    if place < len(hints) and (after := hints[place]).start < sentence.end:
        reach = min(len(text[mention.end : after.start].split()) // 3, 2)
        cues.append(f"after {reach} {_group(after.value)}")
    cues += sorted({f"adjacent {_group(each.value)}" for each in organisms_before(context, x)})
    if _MUTANT.match(text, mention.end):
        cues.append("mutant")
    return cues


def organisms_before(context: Context, x: int) -> list[Entity]:
    """Those named right before a mention: both of "human and mouse p53"."""
    text, edge = context.article.document.text, context.mentions[x].start
    organisms: list[Entity] = []
    for entity in reversed(context.entities_beside[x]):
        if entity.kind == SPECIES and entity.start <= edge:
            gap = text[entity.end : edge]
            if not (_LISTED if organisms else _ATTRIBUTE).fullmatch(gap):
                break
            organisms.append(entity)
            edge = entity.start
    return organisms


def stated_organisms(context: Context, x: int) -> list[Entity]:
    """Those that the text gives as a mention's own, with no word between them and it."""
    named = organisms_before(context, x)
    is_stated = bool(named) and context.mentions[x].start - named[0].end <= 1
    return [each for each in named if is_stated and each.value not in (VIRUS, "mammal")]


def _how(match: Match) -> str:
    return f"{match.strength} {match.how}"


def _group(organism: str) -> str:
    return organism if organism in _NO_HINT else _coarse(organism)
