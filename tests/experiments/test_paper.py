"""The paper's configurations, each on a corpus small enough to check."""

import csv
from dataclasses import replace

import pytest
from lxml import html

from biodata.corpora import load_corpus
from biodata.document import Annotation, Document, Passage, Relation
from biodata.formats import write_documents
from experiments import run

QUICK = [
    *("data.train=demo", "data.tagger=[]", "data.knowledge_base=packaged"),
    *("pipeline.reuse=packaged", "learner.options.epochs=2", "learner.options.batches=4"),
    "protocol={bootstrap: 100}",
]
FULL_TEXT = {
    "title": "BRCA1 and the response to DNA damage in human cells",
    "abstract": "Human breast cancer 1 (BRCA1) binds BARD1 in patients' tumours.",
    "intro": "The human TP53 gene is often mutated in the same tumours.",
    "results": "BRCA1 was lost in nine patients. TP53 and BARD1 were expressed normally.",
    "ref": "The human MDM2 gene in patients with sarcoma.",
}


def save(path, documents, format="pubtator"):
    with path.open("w", encoding="utf-8") as file:
        write_documents(documents, file, format)
    return path


@pytest.fixture
def on_demo(tmp_path):
    """Runs a packaged file with the last ten demonstration abstracts as its test set."""
    test = []
    for document in load_corpus("demo")[30:]:
        ids = [str(id) for gene in document.genes for id in gene.ids]
        relations = tuple(Relation("Bind", ids[0], other) for other in sorted(set(ids)))
        test.append(replace(document, relations=relations))
    path = save(tmp_path / "gn-test.pubtator", test)
    return lambda name, *more: run(name, [*QUICK, f"data.test={path}", *more], out=tmp_path / "out")


def figures(results, table, metric="F", split="gn-test"):
    return [score.overall[metric] for score in results.tables[table].column(split).values()]


def test_refinement_only_adds_mentions(on_demo):
    results = on_demo("gn/recognition")
    original, refined, mapped, *_ = figures(results, "table1", "R")
    assert refined >= original >= mapped > 0.5
    assert results.tables["table1"].column("gn-test")["Original"].published["F"] == 0.651


def test_a_peer_is_scored_where_it_has_output(on_demo, tmp_path):
    lines = ["pmid\tstart\tend\ttext\tgene_ids"] + [
        f"{document.id}\t{gene.start}\t{gene.end}\t{gene.text}\t{';'.join(map(str, gene.ids))}"
        for document in load_corpus("demo")[30:35]
        for gene in document.genes
    ]
    (tmp_path / "peer.tsv").write_text("\n".join(lines), encoding="utf-8")
    rows = "[{name: Ours, baseline: random}, {name: Peer, baseline: GNormPlus}]"
    more = [f"tables={{t: {{against: Peer, rows: {rows}}}}}", "protocol.folds=2"]
    results = on_demo("gn/refinement", f"peers.GNormPlus.gn-test={tmp_path / 'peer.tsv'}", *more)
    peer, ours = (results.tables["t"].rows[name].scores for name in ("Peer", "Ours"))
    assert list(peer) == ["gn-test"]
    assert peer["gn-test"].overall["P"] == 1 > peer["gn-test"].overall["R"] > 0
    assert ours["cv"].gain is None
    assert ours["gn-test"].gain.estimate == pytest.approx(
        ours["gn-test"].overall["F"] - peer["gn-test"].overall["F"]
    )


def test_an_absent_peer_is_left_out_with_a_line(on_demo, monkeypatch):
    monkeypatch.delenv("GENELOGIC_DATA", raising=False)
    results = on_demo("gn/refinement")
    assert len(results.tables["table3"].rows) == 6
    assert any(note.startswith("GNormPlus is left out for gn-test") for note in results.notes)


def test_titles_are_scored_apart_and_errors_add_up(on_demo, tmp_path):
    results = on_demo("gn/cross-section")
    assert figures(results, "table4_titles") != figures(results, "table4_abstracts")

    with (tmp_path / "out/errors/gn-test.csv").open(encoding="utf-8") as file:
        kinds = [row["kind"] for row in csv.DictReader(file)]
    gold = sum(len(gene.ids) for document in load_corpus("demo")[30:] for gene in document.genes)
    assert 0 < len(kinds) == sum(kind.count for kind in results.errors.kinds["gn-test"]) < gold
    assert results.errors.row == "With cross-section collectives"
    assert html.parse(tmp_path / "out/report.html").xpath("//details[@class='kind']//mark/text()")


def test_partly_annotated_full_text(tmp_path):
    passages, start = [], 0
    for kind, text in FULL_TEXT.items():
        passages.append((kind, Passage(kind, start, text)))
        start += len(text) + 1
    article = Document.from_passages("article", passages)
    places = [article.text.index("BRCA1"), article.text.rindex("BRCA1")]
    article = article.with_annotations(Annotation(at, at + 5, "BRCA1", ids=(672,)) for at in places)
    settings = [*QUICK, f"data.test={save(tmp_path / 'mine.xml', [article], 'bioc-xml')}"]

    partly = run("gn/full-text", settings)
    combined = partly.tables["figure6"].column("mine")["Combined"]
    assert combined.overall == {"P": 1, "R": 1, "F": 1}
    assert all(score.published for score in partly.tables["table4_titles"].column("mine").values())
    wholly = run("gn/full-text", [*settings, "data.partly_annotated=false"])
    wrong = {case.text for kind in wholly.errors.kinds["mine"] for _, case in kind.examples}
    assert "TP53" in wrong
    assert "MDM2" not in wrong, "references are skipped"
    assert wholly.tables["figure6"].column("mine")["Combined"].overall["P"] < 0.6


def test_interaction_pairs(on_demo):
    results = on_demo("gn/interactions")
    for table in results.tables:
        instance, pooled, maximum_entropy = figures(results, table, "R")
        assert pooled >= instance > 0
        assert maximum_entropy > 0


def test_sets_are_added_with_and_without_formula_5(on_demo, tmp_path):
    table = on_demo("gn/individuals", "tables.figure7.sets=[match]").tables["figure7"]
    assert ["human_gene" in row.sets for row in table.rows.values()] == [False, True] * 2
    assert table.rows["with match added, plus human_gene"].against == "with match added"
    assert "With human_gene" in (tmp_path / "out/figures/figure7.svg").read_text(encoding="utf-8")


def test_the_taggers_features_are_selected(tmp_path):
    smaller = ["protocol.sample=24", "tagger={features: [context, orthographic], iterations: 15}"]
    results = run("gn/feature-selection", ["data.train=demo", *smaller], out=tmp_path / "out")
    assert next(iter(results.tables["selection"].rows)) == "with orthographic added"
    scores = figures(results, "selection", split="held-out")
    assert scores == sorted(scores)
    assert scores[0] > 0.3
    assert results.errors.kinds["held-out"]
