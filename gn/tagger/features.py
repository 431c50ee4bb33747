"""The tagger's named feature groups.

A group reads one string for each token, such as its word or its part of speech, and describes that
string alone. So whatever a string adds to the labels around it is summed once and then looked up.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from gn.names import NameIndex
from gn.spelling import GREEK, fold, shape, terms
from gn.tokens import Tokens

WINDOW = (-2, -1, 0, 1, 2)
_SELF, _NEIGHBOURS = (0,), (-1, 0, 1)
_PATTERNS = {
    "greek": re.compile("|".join([*GREEK, *GREEK.values()]), re.IGNORECASE),
    "roman": re.compile("[IVX]{1,4}"),
    "bases": re.compile("[ACGTU]{4,}"),
    "residue": re.compile("Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|T[hy]r|Val"),
}

Reader = Callable[[Tokens, NameIndex], Sequence[str]]


@dataclass(frozen=True)
class FeatureGroup:
    read: Reader
    describe: Callable[[str], list[str]]
    offsets: tuple[int, ...]
    """Where the described token may stand, counted from the token being labelled."""


def _words(tokens: Tokens, names: NameIndex) -> list[str]:
    return tokens.words


def _compounds(tokens: Tokens, names: NameIndex) -> list[str]:
    """The run of letters and digits around each token, after the token's place in that run."""
    joined, values = tokens.joined, list(tokens.words)
    for continues, run in groupby(range(len(values)), joined.__getitem__):
        if continues:
            inner = list(run)
            first, last = inner[0] - 1, inner[-1] + 1
            compound = tokens.text(first, last)
            places = "B" + "I" * (last - first - 2) + "E"
            values[first:last] = [f"{place} {compound}" for place in places]
    return values


def _chunks(tokens: Tokens, names: NameIndex) -> list[str]:
    """The shape of what stands between two spaces, after each token's place in it."""
    values = [""] * len(tokens.words)
    for chunk in re.finditer(r"\S+", tokens.document.text):
        if len(inside := tokens.within(*chunk.span())) > 1:
            form, places = shape(chunk[0].strip(".,;:")), "B" + "I" * (len(inside) - 2) + "E"
            values[inside.start : inside.stop] = [f"{place} {form}" for place in places]
    return values


def _word_pairs(tokens: Tokens, names: NameIndex) -> list[str]:
    words = ["0" if word.isdigit() else word.lower() for word in tokens.words]
    return [f"{before} {word}" for before, word in pairwise(["", *words])]


def _name_terms(tokens: Tokens, names: NameIndex) -> list[str]:
    """Roughly how many of the longer gene names have each word in them."""
    return [
        f"{len(names.by_term[own[0]]).bit_length()} {shape(word)[:2]}"
        if (own := terms(word))
        else ""
        for word in tokens.words
    ]


def _parts_of_speech(tokens: Tokens, names: NameIndex) -> list[str]:
    # Imported here: textblob takes a second to load, and not every model reads this group.
    from textblob.en import parser

    return [tag for _, tag in parser.find_tags(tokens.words)]


def _known_names(tokens: Tokens, names: NameIndex) -> list[str]:
    values = [""] * len(tokens.words)
    for first, last, _ in names.tree.find(tokens):
        traits = names.traits(tokens.text(first, last))
        places = "S" if last - first == 1 else "B" + "I" * (last - first - 2) + "E"
        values[first:last] = [f"{place} {traits}" for place in places]
    return values


def _definitions(tokens: Tokens, names: NameIndex) -> list[str]:
    """Lets an abbreviation and its long form see each other, anywhere in the article."""
    values = [""] * len(tokens.words)
    text, joined = tokens.document.text, tokens.joined
    for each in tokens.abbreviations:
        head = next(filter(str.isalpha, reversed(re.findall(r"\w{3,}", each.long))), "")
        agree = names.genes_named(each.short) & names.genes_named(each.long)
        known = "same" if agree else "known" if names.genes_named(each.long) else "unknown"
        long = tokens.within(*each.long_span)
        for token in long:
            place = "B" if token == long[0] else "E" if token == long[-1] else "I"
            values[token] = f"long{place} {known} {head.lower()} {shape(each.short.split()[0])}"
        for use in re.finditer(re.escape(each.short), text):
            short = tokens.within(*use.span())
            if tokens.span(short[0], short[-1] + 1) == use.span() and not (
                joined[short[0]] or joined[short[-1] + 1]
            ):
                for token in short:
                    values[token] = f"short {known} {head.lower()} {head[-3:]}"
    return values


def _orthography(word: str) -> list[str]:
    kinds = [kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(word)]
    return [f"shape={shape(word)}", f"{shape(word)}*{min(len(word), 8)}", *kinds]


def _affixes(word: str) -> list[str]:
    lower = word.lower()
    sizes = range(2, min(len(lower), 6))
    return [f"{lower[:size]}-" for size in sizes] + [f"-{lower[-size:]}" for size in sizes]


def _ends(word: str) -> list[str]:
    return [word.lower()[-3:], f"{word.lower()[:4]}-"] if len(word) > 3 else []


def _ngrams(word: str) -> list[str]:
    marked = f"^{word}$" if len(word) > 1 else ""
    return sorted({marked[at : at + n] for n in (2, 3, 4) for at in range(len(marked) - n + 1)})


def _word(word: str) -> list[str]:
    return [fold(word) or word]


def _itself(value: str) -> list[str]:
    return [value] if value else []


def _compound(value: str) -> list[str]:
    place, _, compound = value.rpartition(" ")
    if not place:
        return [] if compound.islower() else [compound]
    return [place, f"{place} {shape(compound)}", f"{place} {compound.lower()}"]


def _each_trait(value: str) -> list[str]:
    """The whole value, and its first part with each of the others."""
    if not value:
        return []
    first, *others = value.split(" ")
    return [value, first, *(f"{first} {index}={other}" for index, other in enumerate(others))]


FEATURE_GROUPS = {
    "word": FeatureGroup(_words, _word, _SELF),
    "orthographic": FeatureGroup(_words, _orthography, WINDOW),
    "context": FeatureGroup(_words, _word, (-2, -1, 1, 2)),
    "part_of_speech": FeatureGroup(_parts_of_speech, _itself, WINDOW),
    "affixes": FeatureGroup(_words, _affixes, _SELF),
    "compound": FeatureGroup(_compounds, _compound, _NEIGHBOURS),
    "lexicon": FeatureGroup(_known_names, _each_trait, _NEIGHBOURS),
    "abbreviation": FeatureGroup(_definitions, _each_trait, _SELF),
    "ngrams": FeatureGroup(_words, _ngrams, _SELF),
    "word_pairs": FeatureGroup(_word_pairs, _itself, (0, 1)),
    "chunk": FeatureGroup(_chunks, _each_trait, _SELF),
    "name_terms": FeatureGroup(_name_terms, _each_trait, _NEIGHBOURS),
    "context_affixes": FeatureGroup(_words, _ends, (-1, 1)),
}


def attributes(group: str, value: str) -> list[str]:
    return [f"{group}:{attribute}" for attribute in FEATURE_GROUPS[group].describe(value)]


def by_reader(groups: Sequence[str]) -> dict[Reader, list[str]]:
    """The groups that share each reader, so that it runs once for all of them."""
    shared: dict[Reader, list[str]] = {}
    for group in groups:
        shared.setdefault(FEATURE_GROUPS[group].read, []).append(group)
    return shared
