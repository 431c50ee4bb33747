from lxml import html

from biodata.document import Annotation
from biodata.explanation import Explanation, Reason, RunnerUp, Weight
from biodata.formats import from_text

MARKUP = '<script>alert("x")</script>'
REASON = Reason("A(x) => B(x)", "own", 1.5, (Weight(MARKUP, 0.75, 1.5),))
WHY = Explanation((REASON,), (RunnerUp(3265, "HRAS", 0.1, (REASON,)),))


def link(start, text, gene, explanation=None):
    details = {"symbol": f"S{gene}", "probability": 0.9}
    return Annotation(start, start + len(text), text, "Gene", (gene,), (), details, explanation)


def test_genes_are_marked_in_the_text_as_it_was(written):
    text = "𝛂 & p21-bound CDK2."
    document = from_text(text).with_annotations([link(4, "p21", 1026), link(14, "CDK2", 1017)])
    page = html.fromstring(written([document, from_text("", "empty")], "html"))
    (paragraph,) = page.xpath("//div[@class='text']/p")
    assert paragraph.text_content() == text
    assert [(a.text, a.get("href")) for a in paragraph] == [
        ("p21", "https://www.ncbi.nlm.nih.gov/gene/1026"),
        ("CDK2", "https://www.ncbi.nlm.nih.gov/gene/1017"),
    ]
    assert "No genes were linked" in page.xpath("//article")[1].text_content()


def test_a_mention_of_two_genes_links_to_both(written):
    document = from_text("p53 rose").with_annotations([link(0, "p53", 7157), link(0, "p53", 22059)])
    (paragraph,) = html.fromstring(written([document], "html")).xpath("//div[@class='text']/p")
    assert [(a.text, a.tail) for a in paragraph] == [("p53", None), ("S22059", " rose")]


def test_explanations_open_from_their_mention(written):
    document = from_text("p21").with_annotations([link(0, "p21", 1026, WHY)])
    page = html.fromstring(written([document], "html"))
    shown = page.get_element_by_id(page.find(".//button").get("popovertarget")).text_content()
    assert all(part in shown for part in ("A(x) => B(x)", "+1.50", "weight 0.75", "HRAS 10%"))


def test_a_users_text_stays_text_and_nothing_is_loaded(written):
    document = from_text(f"{MARKUP} {{{{ 7 }}}}", MARKUP).with_annotations(
        [link(0, MARKUP, 1, WHY)]
    )
    page = html.fromstring(written([document], "html"))
    assert not page.xpath("//script | //link | //*[@src]")
    assert f"{MARKUP} {{{{ 7 }}}}" in page.text_content()
