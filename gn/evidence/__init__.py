"""The observed predicates of the formulas, each a function of one article."""

from gn.evidence import candidates, mentions, pairs, species
from gn.evidence.context import PREDICATES, Context

__all__ = ["PREDICATES", "Context", "candidates", "mentions", "pairs", "species"]
