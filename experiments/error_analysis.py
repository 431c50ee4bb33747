"""The errors of a run's fullest model, by kind."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from experiments.evaluation import Evaluation
from experiments.plan import Split
from experiments.results import ErrorKind, Mistake
from experiments.task import Data, System, Task

EXAMPLES = 6


def fullest(systems: Iterable[System], data: Data) -> System | None:
    """The first of those with the most sets; a model before a baseline, and never a peer."""
    own = [system for system in systems if system.baseline not in data.peers]
    return max(own, key=lambda s: (not s.baseline, len(s.sets), not s.variant), default=None)


def find_mistakes(
    task: Task, system: System, evaluation: Evaluation, splits: Sequence[Split]
) -> dict[str, list[Mistake]]:
    """By split, for those that have any."""
    found = {
        split.name: [
            mistake
            for unit in split.units.tolist()
            for mistake in task.mistakes(system, unit, evaluation.predictions[unit])
        ]
        for split in splits
    }
    return {name: mistakes for name, mistakes in found.items() if mistakes}


def by_kind(mistakes: Iterable[Mistake]) -> list[ErrorKind]:
    kinds = []
    for kind, alike in _largest_first(mistakes, lambda mistake: mistake.kind).items():
        texts = list(_largest_first(alike, lambda mistake: mistake.text).values())[:EXAMPLES]
        kinds.append(ErrorKind(kind, len(alike), [(len(each), each[0]) for each in texts]))
    return kinds


def _largest_first(
    mistakes: Iterable[Mistake], key: Callable[[Mistake], str]
) -> Mapping[str, list[Mistake]]:
    groups = defaultdict(list)
    for mistake in mistakes:
        groups[key(mistake)].append(mistake)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))
