"""Sequential forward selection: add whichever set helps most, until none helps."""

from collections.abc import Callable, Mapping, Sequence

from experiments.evaluation import Evaluation, measured
from experiments.plan import PlannedTable, Split, plan_table, system_of, varied_sets
from experiments.task import System, Task

Evaluate = Callable[[Sequence[System]], Mapping[System, Evaluation]]


def select_forward(task: Task, name: str, split: Split, evaluate: Evaluate) -> PlannedTable:
    """The table of this name, with a row for each step. `split` must be of training data."""
    table, chosen = task.config.tables[name], list[str]()
    remaining = list(varied_sets(task, table))

    def scores(choices: Sequence[Sequence[str]]) -> list[float]:
        systems = [system_of(task, [*table.always, *sets]) for sets in choices]
        evaluations = evaluate(systems)
        found = (measured(task, table.measure, evaluations[system]) for system in systems)
        return [float(task.metric(each.on(*split.parts))[-1]) for each in found]

    best = scores([[]])[0] if table.always else float("-inf")
    while remaining:
        tried = scores([[*chosen, candidate] for candidate in remaining])
        if max(tried) <= best:
            break
        best = max(tried)
        chosen.append(remaining.pop(tried.index(best)))
    note = f"{table.note} Chosen on: {split.title}. Its scores are therefore optimistic."
    if remaining:
        note += f" Not chosen, as none raised {task.metric.names[-1]}: {', '.join(remaining)}."
    return plan_table(task, name, table.model_copy(update={"sets": chosen, "note": note.strip()}))
