import json

import pytest
from bioc import biocxml, pubtator

from biodata.document import Annotation
from biodata.errors import InputError
from biodata.formats import from_text, read_documents
from biodata.formats.headings import kind_of_heading

JATS = """\
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS v1.2//EN" "JATS-archivearticle1.dtd">
<article><front><article-meta>
<article-id pub-id-type="pmc">77</article-id><article-id pub-id-type="pmid">12</article-id>
<title-group><article-title>PPAR&gamma; and <italic>TP53</italic></article-title></title-group>
<abstract><sec><title>Results</title><p>Both
  matter.</p></sec></abstract>
</article-meta></front>
<body><p>We study p53<sup><xref ref-type="bibr">12</xref></sup> and p27<sup>Kip1</sup>.</p>
<sec sec-type="materials|methods"><title>How it was done</title><p>By hand.</p></sec>
<sec><label>3</label><title>Results</title><sec><title>Binding</title>
<p>It binds<fig><label>Figure 1</label><caption><p>A blot.</p></caption></fig>MDM2.</p>
<table-wrap><table><tr><td>SMAD</td><td><p>1</p></td></tr></table></table-wrap></sec></sec></body>
<back><ref-list><ref><mixed-citation>On BRCA1.</mixed-citation></ref></ref-list></back></article>
"""
PAPER = """\
MDM2 and p53

Abstract
Background
They bind.
Results
Tightly.

1. Introduction
It is known, and these are the
results

## MATERIALS & METHODS:
By hand.

References
1. On BRCA1.

Figure legends
A blot.
"""


def outline(document):
    return [
        (section.kind, [each.text for each in section.passages]) for section in document.sections
    ]


def test_jats(read):
    (document,) = read(JATS)
    assert document.id == "12"
    assert outline(document) == [
        ("title", ["PPARγ and TP53"]),
        ("abstract", ["Results", "Both matter."]),
        ("intro", ["We study p53 and p27Kip1."]),
        ("methods", ["How it was done", "By hand."]),
        ("results", ["Results", "Binding", "It binds MDM2."]),
        ("fig", ["A blot."]),
        ("table", ["SMAD\n\n1"]),
    ]


def test_no_sentence_leaves_its_heading_or_cell(read):
    (document,) = read(JATS)
    assert {"Binding", "SMAD"} < {document.text[s.start : s.end] for s in document.sentences}


def test_a_set_of_articles_and_their_ids(read):
    article = JATS.partition("\n")[2].replace("&gamma;", "γ")
    unlisted = article.replace('"pmid"', '"other"')
    documents = read(f"<pmc-articleset>{article}{unlisted}<article/></pmc-articleset>")
    assert [document.id for document in documents] == ["12", "PMC77", "input"]


def test_jats_expands_no_entity_and_reads_no_dtd(read, tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY own "from the DTD">')
    doctype = f'<!DOCTYPE article SYSTEM "{(tmp_path / "own.dtd").as_uri()}">'
    with pytest.raises(InputError, match="input:1: the entity &own; is not expanded"):
        read(f"{doctype}<article><body><p>&own;</p></body></article>")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<article><body>" + "<sec>" * 5000, "malformed XML"),
        ("<pmc-articleset><error>Not available</error></pmc-articleset>", "error: Not available"),
    ],
)
def test_bad_jats(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_headings_in_plain_text():
    document = from_text(PAPER)
    kinds = [section.kind for section in document.sections]
    assert kinds == ["title", "abstract", "intro", "methods", "ref", "fig"]
    assert "Tightly." in document.sections[1].text
    for section in document.sections:
        assert all(PAPER[each.start : each.end] == each.text for each in section.passages)


def test_without_references_offsets_stay():
    text = from_text(PAPER).without_references().text
    assert "BRCA1" not in text
    assert text.index("A blot") == PAPER.index("A blot")


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("IV. Results and Discussion", "results"),
        ("**Literature Cited**", "ref"),
        ("Authors’ contributions", "auth_cont"),
        ("INTRODUCTION", "intro"),
        ("Supplementary Figure Legends", "fig"),
        ("Appendix A", "appendix"),
        ("Reference", None),
        ("Results were mixed", None),
    ],
)
def test_kinds_of_heading(heading, kind):
    assert kind_of_heading(heading) == kind


@pytest.mark.parametrize(
    "infons",
    [
        [{"section_type": kind} for kind in ("TITLE", "RESULTS", "RESULTS", "REF")],
        [{"type": type} for type in ("front", "title_1", "paragraph", "ref")],
    ],
)
def test_bioc_section_types(read, infons):
    texts = ["A title", "Results", "It binds.", "On BRCA1"]
    passages = [{"offset": 10 * i, "text": texts[i], "infons": infons[i]} for i in range(4)]
    (document,) = read(json.dumps({"id": "1", "passages": passages}))
    assert outline(document) == [("title", texts[:1]), ("results", texts[1:3]), ("ref", texts[3:])]


@pytest.mark.parametrize("source", [JATS, PAPER], ids=["jats", "plain"])
def test_sections_and_offsets_survive_writing(read, written, source):
    (document,) = read(source)
    start = document.text.index("hand")
    document = document.with_annotations([Annotation(start, start + 4, "hand", ids=(1,))])
    for format in "bioc-xml", "bioc-json":
        assert read(written([document], format)) == [document]
    (theirs,) = pubtator.loads(written([document], "pubtator"))
    (mention,) = theirs.annotations
    assert f"{theirs.title} {theirs.abstract}"[mention.start : mention.end] == "hand"
    assert theirs.abstract == theirs.abstract.lstrip()


def test_published_full_texts(data_folder, written):
    folder = data_folder / "corpora/fulltext"
    files = [*folder.glob("craft/*.nxml"), *folder.glob("pubtator3/*.json.gz")]
    assert len(files) == 11
    for file in files:
        (document,) = read_documents(file)
        kinds = {section.kind for section in document.sections}
        assert kinds > {"title", "abstract", "intro", "methods", "results"}
        (theirs,) = biocxml.loads(written([document], "bioc-xml")).documents
        assert all(document.text.startswith(each.text, each.offset) for each in theirs.passages)
    assert (document.id, len(document.genes), document.sections[-1].kind) == (
        "22429397",
        193,
        "ref",
    )


def test_a_raised_number_does_not_run_into_a_name(read):
    body = "<p>MDM2<sup>1,2</sup> binds p53<sup>12</sup> and Ca<sup>2+</sup>.</p>"
    (document,) = read(f"<article><body>{body}</body></article>")
    assert "MDM2 binds p53 and Ca2+." in document.text
