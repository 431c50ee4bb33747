"""The kind of section that a heading starts. The kinds are those of PubMed Central's BioC."""

import re

from biodata.document import REFERENCES

_LONGEST = 60
_HEADINGS = {
    "abstract": r"abstract|(?:author |authors )?summary",
    "intro": r"intro(?:duction)?|background|objectives?|aims?|purpose",
    "methods": r"(?:(?:materials?|patients|subjects) (?:and )?|online |star )?method(?:s|ology)?"
    r"(?: and materials)?|experimental(?: procedures?| section)?",
    "results": r"results?(?: and discussion)?|findings",
    "case": r"case (?:reports?|presentation)",
    "discuss": r"discussion(?: and conclusions?)?",
    "concl": r"conclusions?|concluding remarks",
    "fig": r"figures|(?:supplementa(?:ry|l) )?figure (?:legends|captions)",
    "table": r"(?:supplementa(?:ry|l) )?(?:tables|table s?\d+)",
    "abbr": r"(?:list of )?abbreviations",
    "suppl": r"supplementa(?:ry|l) (?:materials?|information|data|methods|figures)"
    r"|additional data files|extended data|supporting information",
    "ack_fund": r"acknowledge?ments?|funding",
    "auth_cont": r"authors? contributions?",
    "comp_int": r"competing interests|conflicts? of interests?",
    "appendix": r"appendi(?:x|ces)(?: \w)?",
    REFERENCES: r"references(?: cited| and notes)?|reference list|bibliography"
    r"|(?:literature|works) cited",
}
_HEADING = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _HEADINGS.items()))
_NUMBERING = re.compile(r"^\W*(?:\d+|[IVX]+\b|[A-H](?=[.)]))?")


def kind_of_heading(heading: str) -> str | None:
    """None for any other text. Case, numbering and Markdown do not matter: "## 2. METHODS:"."""
    if len(heading) > _LONGEST:
        return None
    words = re.findall(r"\w+", _NUMBERING.sub("", heading).lower().replace("&", " and "))
    match = _HEADING.fullmatch(" ".join(words))
    return match.lastgroup if match else None
