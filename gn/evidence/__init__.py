"""The observed predicates of the formulas, each a function of one article."""

from gn.evidence import candidates, discourse, mentions, pairs, scores, species
from gn.evidence.context import PREDICATES, Context

__all__ = [
    "PREDICATES",
    "Context",
    "candidates",
    "discourse",
    "mentions",
    "pairs",
    "scores",
    "species",
]
