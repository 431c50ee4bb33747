"""Evidence that ties mentions together.

A mention is paired with the latest mention of its own name, and of the two nearest other names
whose candidates are the same as its own or interact with them. Agreement still spreads along these
chains, while the pairs grow linearly with the text and the network stays narrow.
"""

from collections.abc import Iterator

from gn.cues import INFORMATION_RICH_SECTIONS, INTERACTION_WORDS
from gn.evidence.context import Context, Rows, predicate
from gn.evidence.species import organisms_before
from gn.mentions import Mention
from gn.spelling import fold

_APPOSITION = frozenset(["(", "/", ",", "or", ", or", "(or", "also known as", "(also known as"])
_LISTING = frozenset([",", "and", ", and", "or", ", or", "/", "-"])


@predicate
def precede(context: Context) -> Rows:
    section = context.section_of
    return ((x, y) for x, y in context.rival_pairs if section[x] == section[y])


@predicate
def same_section(context: Context) -> Rows:
    section = context.section_of
    return ((x, y) for x, y in _both_ways(context) if section[x] == section[y])


@predicate
def across(context: Context) -> Rows:
    """From a mention in an information-rich section to one in a poor section."""
    sections = context.article.document.sections
    is_rich = {
        x: sections[section - context.first_section].kind in INFORMATION_RICH_SECTIONS
        for x, section in context.section_of.items()
    }
    pairs = [(x, y) for x, y in _both_ways(context) if is_rich[x] and not is_rich[y]]
    # In a full text, a name's first use in every later section hears from its last rich one.
    informant: dict[str, int] = {}
    informed: dict[tuple[str, int], tuple[int, int]] = {}
    for y, mention in context.mentions.items():
        if is_rich[y]:
            informant[mention.key] = y
        elif mention.key in informant:
            informed.setdefault((mention.key, context.section_of[y]), (informant[mention.key], y))
    return dict.fromkeys([*pairs, *informed.values()])


def _both_ways(context: Context) -> Iterator[tuple[int, int]]:
    for x, y in dict.fromkeys(context.rival_pairs + context.partner_pairs):
        yield from ((x, y), (y, x))


@predicate
def ppi_partner(context: Context) -> Rows:
    """Listed by section, as one article may know of an interaction that another must not."""
    for gene, section in sorted({(g, context.section_of[x]) for x, _, g in context.candidates}):
        yield from ((partner, gene, section) for partner in sorted(context.partners_of[gene]))


@predicate
def has_word(context: Context) -> Rows:
    """Of the words of the mention's sentence, only the interaction keywords are listed."""
    tokens = context.article.tokens
    for x, sentence in context.sentence_of.items():
        words = INTERACTION_WORDS.intersection(tokens.keys[tokens.sentences[sentence]])
        yield from ((x, word) for word in sorted(words))


@predicate
def ppi_keyword(context: Context) -> Rows:
    return ((word,) for word in sorted(INTERACTION_WORDS.intersection(context.article.tokens.keys)))


@predicate
def may_corefer(context: Context) -> Rows:
    return context.rival_pairs


@predicate
def relation(context: Context) -> Rows:
    """String match, alias, abbreviation or apposition, after Soon et al. (2001)."""
    mentions, text = context.mentions, context.article.document.text
    for x, y in context.rival_pairs:
        yield x, y, _relation(mentions[x], mentions[y], text)


def _relation(first: Mention, second: Mention, text: str) -> str:
    if first.key == second.key:
        return "same name" if first.name == second.name else "same but for case"
    if second.key == fold(first.twin):
        return "abbreviation"
    if second.start - first.end < 20 and text[first.end : second.start].strip() in _APPOSITION:
        return "apposition"
    shared = first.matches.keys() & second.matches.keys()
    strengths = [{first.matches[g].strength, second.matches[g].strength} for g in shared]
    if any("partial" not in each for each in strengths):
        return "alias"
    return "similar"


@predicate
def distance(context: Context) -> Rows:
    sentence = context.sentence_of
    return ((x, y, min(sentence[y] - sentence[x], 3)) for x, y in context.rival_pairs)


@predicate
def same_number(context: Context) -> Rows:
    mentions = context.mentions
    pairs = context.rival_pairs
    return ((x, y) for x, y in pairs if mentions[x].is_plural == mentions[y].is_plural)


@predicate
def tie(context: Context) -> Rows:
    """Each mention with the one earlier mention that bears on it most, and how the two relate.

    The ties form trees, so that probabilities are exact and take time linear in the text.
    """
    mentions, text = context.mentions, context.article.document.text
    by_name: dict[str, int] = {}
    by_favourite: dict[int, int] = {}
    for y, mention in mentions.items():
        favourite = mention.scores.favourite if mention.scores else mention.candidates[0]
        earlier = by_name.get(mention.key, by_name.get(fold(mention.twin)))
        if (x := by_favourite.get(favourite) if earlier is None else earlier) is not None:
            kind = _relation(mentions[x], mention, text)
            before = (organisms_before(context, each) for each in (x, y))
            yield x, y, f"{kind}, species named" if any(before) else kind
        elif context.sentence_of.get(y - 1) == context.sentence_of[y]:
            is_listed = text[mentions[y - 1].end : mention.start].strip() in _LISTING
            yield y - 1, y, "listed together" if is_listed else "same sentence"
        by_name[mention.key] = by_favourite[favourite] = y
