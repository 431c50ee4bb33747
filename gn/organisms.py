"""Which organisms' genes a user wants linked."""

from collections.abc import Collection

from biodata.document import HUMAN
from biodata.errors import InputError
from biodata.kb import KnowledgeBase

Species = str | Collection[int]
"""`human`, `all`, or NCBI taxonomy IDs, which may also be written `9606,10090`."""


def chosen_taxa(species: Species, kb: KnowledgeBase) -> tuple[int, ...]:
    """`all` is human and every organism in the knowledge base."""
    if species == "human":
        return (HUMAN,)
    known = {HUMAN, *kb.genes.taxon.tolist()}
    if species == "all":
        return tuple(sorted(known))
    items = species.split(",") if isinstance(species, str) else list(map(str, species))
    if not items or not all(item.strip().isdecimal() for item in items):
        raise InputError(f"species must be human, all, or NCBI taxonomy IDs, not {species!r}")
    taxa = set(map(int, items))
    if missing := taxa - known:
        raise InputError(
            f"the knowledge base has no genes of taxon {min(missing)}; "
            "`genelogic data build` makes one from that organism's gene_info file"
        )
    return tuple(sorted(taxa))
