import pytest

import gn
from biodata.formats import from_text


@pytest.fixture
def linked(packaged, tmp_path):
    def linked(names, text):
        (tmp_path / "names.txt").write_text(names)
        (document,) = packaged.with_gene_names([tmp_path / "names.txt"])([from_text(text)])
        return [(link.text, link.details["symbol"]) for link in document.annotations]

    return linked


def test_a_name_that_no_tagger_would_take_for_a_gene(linked):
    text = "In patients, the Big-Guardian rose, and the big guardian bound MDM2."
    found = linked("TP53: big guardian", text)
    assert found == [("Big-Guardian", "TP53"), ("big guardian", "TP53"), ("MDM2", "MDM2")]


def test_the_list_overrules_the_knowledge_base(linked):
    text = "Human p21 is mutated in tumors."
    assert [link.details["symbol"] for link in gn.normalize(text)] != ["TCEAL1"]
    assert linked("p21, TCEAL1", text) == [("p21", "TCEAL1")]


def test_a_short_name_is_not_every_word_of_that_spelling(linked):
    assert linked("TP53: DAY", "In patients, DAY rose all day.") == [("DAY", "TP53")]


def test_a_longer_known_name_keeps_its_gene(linked):
    found = linked("TP53: p53", "Human p53-binding protein 1 is phosphorylated.")
    assert found == [("p53-binding protein 1", "TP53BP1")]
