from dataclasses import replace

import pytest
from bioc import biocxml

from biodata.corpora import load_corpus
from biodata.document import Annotation, Document
from biodata.errors import InputError
from biodata.formats.ign import write_folder

LONG, SHORT, MOUSE = (0, 21), (23, 26), (39, 44)
ARTICLE = replace(
    Document.from_abstract("5", "Tumor necrosis factor (TNF).", "It raises Trp53. We saw that."),
    annotations=(
        Annotation(*LONG, "Tumor necrosis factor", ids=(7124,), taxa=(9606,)),
        Annotation(*SHORT, "TNF", ids=(7124,), taxa=(9606,)),
        Annotation(*MOUSE, "Trp53", details={"taxon": 10090}),
    ),
    chains=((LONG, SHORT), (MOUSE,)),
    abbreviations=((SHORT, LONG),),
)


@pytest.fixture
def folder(tmp_path):
    write_folder([ARTICLE], tmp_path / "ign")
    return tmp_path / "ign"


def edit(folder, old, new):
    (file,) = (folder / "annotations").iterdir()
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_species_chains_and_abbreviations_are_read_back(folder):
    assert load_corpus(folder) == [ARTICLE]


def test_plain_bioc_carries_them_too(read, written):
    assert read(written([ARTICLE], "bioc-json")) == [ARTICLE]


def test_the_bioc_package_sees_the_layout(folder):
    text, marks = (
        biocxml.loads((folder / name).read_text()).documents[0]
        for name in ("text/5_bioc.xml", "annotations/[annotation]5_bioc.xml")
    )
    assert [sentence.offset for sentence in text.passages[1].sentences] == [29, 46]
    assert [each.infons for passage in marks.passages for each in passage.annotations][1:] == [
        {"entrez_id": "7124", "taxonomy_id": "9606", "coreference_chain": "5_0|5_1"},
        {"taxonomy_id": "10090", "coreference_chain": "5_2"},
    ]
    nodes = {node.role: node.refid for node in marks.relations[0].nodes}
    assert nodes == {"ShortForm": "5_1", "LongForm": "5_0"}


def test_without_chains_the_mentions_of_one_gene_corefer(tmp_path):
    write_folder([replace(ARTICLE, chains=())], tmp_path / "ign")
    assert load_corpus(tmp_path / "ign")[0].chains == ARTICLE.chains


def test_an_offset_at_the_space_before_a_mention(folder):
    edit(folder, 'offset="39"', 'offset="38"')
    assert load_corpus(folder) == [ARTICLE]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("5_0|5_1", "5_0|5_9", "an annotation '5_9' that it does not have"),
        ("<id>5</id>", "<id>6</id>", "document 5 is not in .*annotations"),
        ('offset="39"', 'offset="390"', r"annotation\]5_bioc.xml:\d+: span 390-395 is not within"),
    ],
)
def test_mistakes_are_named(folder, old, new, message):
    edit(folder, old, new)
    with pytest.raises(InputError, match=message):
        load_corpus(folder)


def test_nothing_is_overwritten(folder):
    with pytest.raises(InputError, match="exists already"):
        write_folder([ARTICLE], folder)
    with pytest.raises(InputError, match="give each its own ID"):
        write_folder([ARTICLE, ARTICLE], folder.with_name("twice"))
    assert list(folder.parent.iterdir()) == [folder]


def test_the_published_sample(data_folder, tmp_path):
    documents = load_corpus(data_folder / "corpora/ign-sample")
    genes = [gene for document in documents for gene in document.genes]
    assert (len(genes), sum(gene.taxa == (9606,) for gene in genes)) == (20, 19)
    assert {"SYT gene", "SNF2", "hLysoPLA"} < {gene.text for gene in genes}
    assert [len(chain) for chain in documents[1].chains] == [9, 1, 1, 1, 1]
    write_folder(documents, tmp_path / "copy")
    assert load_corpus(tmp_path / "copy") == documents
