"""Compile source files, each known by its first line, into a knowledge base."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from biodata.document import HUMAN
from biodata.errors import InputError, unknown
from biodata.files import StrPath, checksum, data_file
from biodata.kb import gene_sources, link_sources, term_sources
from biodata.kb.draft import Draft
from biodata.kb.knowledge_base import KnowledgeBase
from biodata.kb.source import Source
from biodata.kb.tables import pack

# In reading order: genes first, then the keys by which the later sources refer to them.
FORMATS: dict[str, tuple[str, Callable[[Source, Draft], None]]] = {
    "gene_info": (r"tax_id\sGeneID\sSymbol", gene_sources.read_gene_info),
    "gene_history": (r"Discontinued_GeneID", gene_sources.read_gene_history),
    "HGNC": (r"^HGNC.ID\t", gene_sources.read_hgnc),
    "UniProt mapping": (r"UniProtKB.AC\tGeneID", gene_sources.read_uniprot_mapping),
    "UniProt": (r"\tProtein names", gene_sources.read_uniprot),
    "gene2pubmed": (r"tax_id\sGeneID\sPubMed_ID", gene_sources.read_gene2pubmed),
    "gene2go": (r"tax_id\sGeneID\sGO_ID", link_sources.read_gene2go),
    "GO table": (r"^#?GO_ID\t", term_sources.read_go_table),
    "OBO": (r"^format-version:", term_sources.read_obo),
    "FamPlex relations": (r"^\w+,[^,]+,(isa|partof),FPLX,", gene_sources.read_famplex_relations),
    "FamPlex names": (r"^[^\t]+,(FPLX|UP|HGNC),", gene_sources.read_famplex_names),
    "gene pairs": (r"^#?GeneID_A\tGeneID_B", link_sources.read_pairs),
    "hetio": (r"^source_code\t", link_sources.read_hetio),
    "BioGRID TAB3": (r"^#?BioGRID Interaction ID\t", link_sources.read_biogrid),
    "PSI-MITAB": (r"^#ID.* interactor A\t|^[\w /-]+:\S.*\tpsi-mi:", link_sources.read_mitab),
    "MeSH table": (r"^#?MeSH_ID\t", term_sources.read_mesh),
    "species names": (r"^[^\t]*[a-z][^\t]*\t\d+\s*$", term_sources.read_species),
    "Cellosaurus table": (r"^[^\t]+\tCVCL_", term_sources.read_cell_lines),
}


@dataclass(frozen=True)
class Recipe:
    """Files under `GENELOGIC_DATA/kb`, and how to compile them."""

    files: tuple[str, ...]
    taxa: tuple[int, ...]
    keep_pmids: bool = True
    without: tuple[str, ...] = ()
    """Corpora whose articles must leave no trace, since their PMIDs cannot be removed later."""

    def paths(self) -> list[Path]:
        return [data_file(f"kb/{name}") for name in self.files]


_COMMON = (
    "hgnc_entries.tsv.gz",
    "uniprot2geneid_human.tsv.gz",
    "uniprot_human_reviewed.tab.gz",
    "gene2pubmed_human.gz",
    "go_terms.tsv.gz",
    "famplex_relations.csv.gz",
    "famplex_grounding_map.csv.gz",
    "mesh_anatomy_organisms.tsv.gz",
)
_CITED = (
    *_COMMON,
    "Homo_sapiens.gene_info.gz",
    "gene_history_human_replaced.gz",
    "gene2go_human.gz",
    "ppi_human_hetio.tsv.gz",
    "bto.obo.gz",
    "species_names.tsv.gz",
    "cell_lines_cellosaurus.tsv.gz",
)
_OTHER_ORGANISMS = (
    "Mus_musculus.protein_coding.gene_info.gz",
    "Drosophila_melanogaster.protein_coding.gene_info.gz",
)
RECIPES = {
    "compact": Recipe(
        (*_COMMON, "orgdb.gene_info.gz", "orgdb.gene2go.gz", "ppi_human_intact_pairs.tsv.gz"),
        taxa=(HUMAN,),
        keep_pmids=False,
        without=(
            "gn-train",
            "gn-test",
            "nlmiat",
            "nlm-train",
            "nlm-test",
            "red-train",
            "red-dev",
        ),
    ),
    "human": Recipe(_CITED, taxa=(HUMAN,)),
    "human-mouse-fly": Recipe((*_CITED, *_OTHER_ORGANISMS), taxa=(HUMAN, 10090, 7227)),
}


def build(
    paths: Iterable[StrPath],
    *,
    taxa: Collection[int] = (),
    without: Collection[int] = (),
    keep_pmids: bool = True,
    on_file: Callable[[Path, str], None] = lambda path, format: None,
) -> KnowledgeBase:
    """Compile files of the `FORMATS`, in any order, for `taxa` or else every organism in them.

    `without` are PMIDs whose evidence is left out. `keep_pmids=False` keeps counts and links but
    not their articles, which halves the size.
    """
    sources = [(format_of(Path(path)), Path(path)) for path in paths]
    sources.sort(key=lambda source: (list(FORMATS).index(source[0]), source[1].name))
    if not sources or sources[0][0] != "gene_info":
        raise InputError("a knowledge base needs an NCBI gene_info file to list its genes")
    draft = Draft(taxa)
    for format, path in sources:
        on_file(path, format)
        before = draft.size()
        FORMATS[format][1](Source(path), draft)
        if draft.size() == before:
            cause = f"this {format} file adds nothing about the genes of the chosen organisms"
            raise InputError(cause, path)
    if missing := set(taxa) - {gene[0] for gene in draft.genes.values()}:
        raise InputError(f"no gene_info file has genes of taxon {min(missing)}")
    tables = draft.tables(without, keep_pmids)
    cited = [name for name in ("go", "interactions") if tables[name].pmid.any()]
    about = {
        "sources": [
            {"file": path.name, "format": format, "sha256": checksum(path)}
            for format, path in sources
        ],
        "cited": cited + (["articles"] if len(tables["articles"].key) else []),
        "articles_left_out": len(without),
    }
    return KnowledgeBase(pack(tables, about))


def build_recipe(
    name: str, on_file: Callable[[Path, str], None] = lambda path, format: None
) -> KnowledgeBase:
    """`compact` is the packaged one. The others have PMIDs for every source of evidence."""
    from biodata.corpora import load_corpora

    if name not in RECIPES:
        raise InputError(unknown("knowledge base", name, RECIPES))
    recipe = RECIPES[name]
    pmids = {document.pmid for document in load_corpora(recipe.without) if document.pmid}
    return build(
        recipe.paths(),
        taxa=recipe.taxa,
        without=pmids,
        keep_pmids=recipe.keep_pmids,
        on_file=on_file,
    )


def format_of(path: Path) -> str:
    source = Source(path)
    first = next(source.lines(), "")[:5000]
    for name, (signature, _) in FORMATS.items():
        if re.search(signature, first, re.I):
            return name
    raise source.error(
        f"{first[:40]!r} is not the first line of a known source, with tabs between its columns: "
        + ", ".join(FORMATS)
    )
