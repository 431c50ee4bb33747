import pytest

from gn.abbreviations import find_abbreviations
from gn.composites import split_composite
from gn.spelling import fold, loose_key, shape


@pytest.mark.parametrize("name", ["TNF-α", "TNF alpha", "tnfalpha", "TNF‐Α"])
def test_folding_ignores_case_punctuation_and_greek_spelling(name):
    assert fold(name) == "tnfalpha"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("IL-2 receptor beta chain", "IL2RB"),
        ("type II CRF receptor", "CRFR2"),
        ("beta1 integrins", "integrin subunit β1"),
        ("tumour necrosis factor", "tumor necrosis factor"),
    ],
)
def test_variants_share_a_loose_key(one, other):
    assert loose_key(one) == loose_key(other)


def test_loose_keys_keep_numbers_apart():
    assert len({loose_key(name) for name in ("caspase 1", "caspase 2", "caspase", "CDK12")}) == 4


def test_shape():
    assert [shape(word) for word in ("hSmad4", "TP53", "IL-1β")] == ["aAa0", "A0", "A-0a"]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("We blocked tumor necrosis factor (TNF).", [("TNF", "tumor necrosis factor")]),
        ("TNF (tumor necrosis factor) rose.", [("TNF", "tumor necrosis factor")]),
        ("It binds interleukin-2 (IL-2; 5 nM).", [("IL-2", "interleukin-2")]),
        ("Levels fell (P < 0.05) in mice (n = 4).", []),
        ("It is a tumor. Necrosis factor (TNF) rose.", []),
    ],
)
def test_abbreviations(tokens, text, pairs):
    found = find_abbreviations(tokens(text).document)
    assert [(each.short, each.long) for each in found] == pairs
    assert [(text[slice(*e.short_span)], text[slice(*e.long_span)]) for e in found] == pairs


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("SMAD1, 5 and 8", {"SMAD1": "SMAD1", "SMAD5": "5", "SMAD8": "8"}),
        ("ERK1/2", {"ERK1": "ERK1", "ERK2": "2"}),
        ("MMP-2 and -9", {"MMP-2": "MMP-2", "MMP-9": "-9"}),
        ("IKKalpha/beta", {"IKKalpha": "IKKalpha", "IKKbeta": "beta"}),
        ("Bcl-2/Bax", {"Bcl-2": "Bcl-2", "Bax": "Bax"}),
        ("B1 and B2 receptors", {"B1 receptors": "B1", "B2 receptors": "B2 receptors"}),
        ("NPHP1-3", dict.fromkeys(["NPHP1", "NPHP2", "NPHP3"], "NPHP1-3")),
    ],
)
def test_composites(text, members):
    found = split_composite(text, members.__contains__)
    assert {name: text[slice(*span)] for span, name in found} == members


@pytest.mark.parametrize("text", ["SMAD1", "SMAD1 and others", "SMAD1-999", "SMAD1-2", "/"])
def test_a_composite_needs_two_known_members(text):
    assert split_composite(text, "SMAD1".__eq__) == []
