"""Evidence for or against one candidate gene of one mention."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import log1p

from gn.evidence.context import Context, Rows, predicate
from gn.knowledge import LOCATION, TISSUE, compare_locations
from gn.mentions import Mention
from gn.spelling import fold, stems


@predicate
def candidate(context: Context) -> Rows:
    return ((x, gene, context.section_of[x]) for x, _, gene in context.candidates)


@predicate
def only_candidate(context: Context) -> Rows:
    return ((x, gene) for x, each, gene in context.candidates if len(each.candidates) == 1)


@predicate
def matched_by(context: Context) -> Rows:
    for x, mention, gene in context.candidates:
        yield x, gene, mention.matches[gene].how if gene in mention.matches else "twin"


@predicate
def similarity(context: Context) -> Rows:
    for x, mention, gene in context.candidates:
        match = mention.matches.get(gene) or mention.twin_matches[gene]
        if match.how == "partial":
            yield x, gene, 4 * (match.similarity - 0.75)


@predicate
def name_kind(context: Context) -> Rows:
    for x, mention in context.mentions.items():
        for gene, match in mention.matches.items():
            yield x, gene, f"{match.kind} {match.strength}"


@predicate
def twin_verdict(context: Context) -> Rows:
    """How the name and the other half of its abbreviation each match the gene."""

    def describe(mention: Mention) -> Rows:
        role = "short" if len(mention.name) < len(mention.twin) else "long"
        for gene in mention.candidates if mention.twin else ():
            own, twin = (
                matches[gene].strength if gene in matches else "other" if matches else "none"
                for matches in (mention.matches, mention.twin_matches)
            )
            yield gene, f"{role} {own} {twin}"

    return context.each_name(describe)


@predicate
def most_go_terms(context: Context) -> Rows:
    counts: dict[int, dict[int, int]] = defaultdict(dict)
    for x, gene, count in _go_terms_found(context):
        counts[context.section_of[x]][gene] = count
    for section, by_gene in counts.items():
        most = max(by_gene.values())
        yield from ((gene, section) for gene, count in by_gene.items() if count == most)


@predicate
def go_terms(context: Context) -> Rows:
    return ((x, gene, log1p(count)) for x, gene, count in _go_terms_found(context))


def _go_terms_found(context: Context) -> Rows:
    """How many of each candidate's GO terms are named in its mention's section, if any are."""
    for x, _, gene in context.candidates:
        named = context.go_terms_named[context.section_of[x]]
        if count := len(named & context.knowledge.go_terms(gene, context.own_pmid)):
            yield x, gene, count


@predicate
def location_agrees(context: Context) -> Rows:
    places = {entity.value for entity in context.entities if entity.kind == LOCATION}
    levels = {}
    for gene in context.names_of if places else ():
        known = context.knowledge.gene(gene).location
        agreements = {compare_locations(place, known) for place in places}
        levels[gene] = next(a for a in ("band", "arm", "chromosome", "other") if a in agreements)
    return ((x, gene, levels[gene]) for x, _, gene in context.candidates if places)


@predicate
def tissue_agrees(context: Context) -> Rows:
    """A tissue in the article is also in one of the gene's names or GO terms."""
    tissues = {frozenset(stems(e.value)) for e in context.entities if e.kind == TISSUE}
    tissues -= {frozenset(), frozenset(["cell"])}
    knowledge, agreeing = context.knowledge, set()
    for gene in context.names_of if tissues else ():
        profiles = [knowledge.function_words(gene, context.own_pmid), *knowledge.name_words(gene)]
        if any(tissue <= profile for tissue in tissues for profile in profiles):
            agreeing.add(gene)
    return ((x, gene) for x, _, gene in context.candidates if gene in agreeing)


@predicate
def partners_named(context: Context) -> Rows:
    """The number of other names in the article that may stand for a partner of the gene."""

    def count(mention: Mention, gene: int) -> float:
        names = {name for each in context.partners_of[gene] for name in context.names_of[each]}
        return log1p(len(names - {mention.key, fold(mention.twin)}))

    return _measured(context, {"partners": count})


@predicate
def publications(context: Context) -> Rows:
    kb = context.knowledge.kb
    counts = {gene: kb.publication_count(gene, context.own_pmid) for gene in context.names_of}
    return _measured(context, {"articles": lambda _, gene: log1p(counts[gene]) / 2 - 2})


@predicate
def gene_type(context: Context) -> Rows:
    return ((x, gene, context.knowledge.gene(gene).type) for x, _, gene in context.candidates)


@predicate
def described(context: Context) -> Rows:
    """How far the article's words are those of the gene's GO terms and longer names."""
    knowledge, words = context.knowledge, context.words
    rarity = knowledge.rarity

    def function(mention: Mention, gene: int) -> float:
        profile = knowledge.function_words(gene, context.own_pmid)
        shared = sorted((profile & words).difference(stems(mention.name)))
        return sum(rarity[word] for word in shared) / (len(profile) + 20) ** 0.5 / 3

    def name(mention: Mention, gene: int) -> float:
        own = stems(mention.name)
        others = (each.difference(own) for each in knowledge.name_words(gene))
        return max((len(each & words) / (len(each) + 1) for each in others), default=0) * 2

    def long_form(mention: Mention, gene: int) -> float:
        long = frozenset(stems(max(mention.name, mention.twin, key=len))) if mention.twin else ()
        shares = (
            len(each & long) / len(each | long) for each in knowledge.name_words(gene) if long
        )
        return max(shares, default=0) * 2

    measures = {"function": function, "name": name, "long_form": long_form}
    return _measured(context, measures)


def _measured(context: Context, measures: Mapping[str, Callable[[Mention, int], float]]) -> Rows:
    """Each measure of each candidate, and how far it falls behind the mention's best."""

    def describe(mention: Mention) -> Rows:
        for label, measure in measures.items():
            values = {gene: measure(mention, gene) for gene in mention.candidates}
            best = max(values.values())
            for gene, value in values.items():
                if value:
                    yield gene, label, value
                if value < best:
                    yield gene, f"{label} behind", best - value

    return context.each_name(describe)


@predicate
def rivals(context: Context) -> Rows:
    """The gene's standing among the mention's candidates."""

    def describe(mention: Mention) -> Rows:
        by_strength = defaultdict(list)
        for match in mention.matches.values():
            by_strength[match.strength].append(match)
        for strength, matches in by_strength.items():
            has_symbol = any(match.kind == "symbol" for match in matches)
            for match in matches:
                yield match.gene, f"{strength} among {min(len(matches), 4)}"
                yield match.gene, f"{strength} {match.kind == 'symbol'} symbol {has_symbol}"
                yield match.gene, f"{match.how} {match.kind} length {min(len(mention.key), 5)}"

    return context.each_name(describe)


@predicate
def pairing(context: Context) -> Rows:
    return ((x, gene, f"{mention.key} {gene}") for x, mention, gene in context.candidates)
