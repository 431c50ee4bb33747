"""How long runs report their progress: a function of a stage's name and the fraction done."""

from collections.abc import Callable

Progress = Callable[[str, float], object]


def silent(stage: str, fraction: float) -> None:
    """Report nothing."""
