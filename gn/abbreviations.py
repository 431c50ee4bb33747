"""Abbreviation definitions, by the method of Schwartz and Hearst (2003)."""

import re
from dataclasses import dataclass

from biodata.document import Document
from biodata.text import Span

_BRACKET = re.compile(r"(?<=\s)[(\[]\s*([^()\[\];,]{2,80}?)\s*(?:[)\]]|[;,]\s)")
_WORD = re.compile(r"\S+")
_LONGEST_SHORT_FORM = 14
_LOOK_BACK = 160


@dataclass(frozen=True, slots=True)
class Abbreviation:
    short: str
    long: str
    short_span: Span
    long_span: Span


def find_abbreviations(document: Document) -> list[Abbreviation]:
    """Every "long form (SHORT)" and "SHORT (long form)", in reading order."""
    text, found = document.text, []
    for bracket in _BRACKET.finditer(text):
        sentence = document.sentences[document.sentence_at(bracket.start())]
        earliest = max(sentence.start, bracket.start() - _LOOK_BACK)
        before = [word.span() for word in _WORD.finditer(text, earliest, bracket.start())]
        if not before:
            continue
        if _is_short_form(bracket[1]):
            words = min(len(bracket[1]) + 5, 2 * len(bracket[1]))
            short, reach = bracket.span(1), (before[-words:][0][0], before[-1][1])
        elif _is_short_form(text[slice(*before[-1])]):
            short, reach = before[-1], bracket.span(1)
        else:
            continue
        if long := _long_form(text, short, reach):
            found.append(Abbreviation(text[slice(*short)], text[slice(*long)], short, long))
    return found


def _is_short_form(text: str) -> bool:
    words = text.split()
    return (
        2 <= len(text) <= _LONGEST_SHORT_FORM
        and len(words) <= 2
        and text[0].isalnum()
        and any(character.isalpha() for character in text)
        and not (text.islower() and (len(words) > 1 or len(text) > 7))
    )


def _long_form(text: str, short: Span, reach: Span) -> Span | None:
    """The shortest end of `reach` that holds the short form's letters, the first opening a word."""
    letters = [character.lower() for character in text[slice(*short)] if character.isalnum()]
    start, end = reach
    position = end
    for remaining, letter in reversed(list(enumerate(letters))):
        position -= 1
        while position >= start and (
            text[position].lower() != letter
            or (remaining == 0 and position > start and text[position - 1].isalnum())
        ):
            position -= 1
        if position < start:
            return None
    long = text[position:end]
    if len(long) <= short[1] - short[0] + 1 or long.count("(") != long.count(")"):
        return None
    return position, end
