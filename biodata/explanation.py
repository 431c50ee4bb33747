"""Why a link was made, as plain values that any output format can carry.

An *effect* is what a formula adds to the log odds of the link: above 0 for it, below 0 against.
"""

from collections.abc import Sequence
from dataclasses import dataclass

FIELDS = ("reasons", "runners_up")
_REASONS_IN_BRIEF = 5


@dataclass(frozen=True, slots=True)
class Weight:
    """A formula has a weight for each case: each setting of its `+` variables, if it has any."""

    case: str
    weight: float
    effect: float

    def __str__(self) -> str:
        weight = f"weight {self.weight:.2f}"
        return f"{self.case} {self.effect:+.2f} ({weight})" if self.case else weight


@dataclass(frozen=True, slots=True)
class Reason:
    formula: str
    set: str
    """The name of the file that holds the formula."""
    effect: float
    weights: tuple[Weight, ...]
    """Of the cases that apply, those with the most effect."""

    def __str__(self) -> str:
        return f"{self.effect:+.2f} {self.formula} [{'; '.join(map(str, self.weights))}]"


@dataclass(frozen=True, slots=True)
class RunnerUp:
    gene_id: int
    symbol: str
    probability: float
    reasons: tuple[Reason, ...]
    """For the link and against this gene, strongest first."""

    def __str__(self) -> str:
        return f"{self.symbol} ({self.gene_id}), probability {self.probability}"


@dataclass(frozen=True, slots=True)
class Explanation:
    reasons: tuple[Reason, ...]
    """For the link and against leaving the mention unlinked, strongest first."""
    runners_up: tuple[RunnerUp, ...]

    def as_fields(self) -> dict[str, str]:
        """In brief, for formats that have only room for strings."""
        lists: tuple[Sequence[object], ...] = (self.reasons[:_REASONS_IN_BRIEF], self.runners_up)
        return {key: " | ".join(map(str, each)) for key, each in zip(FIELDS, lists, strict=True)}
