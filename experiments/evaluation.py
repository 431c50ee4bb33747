"""Run every system on every split, and tabulate the scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from experiments.plan import CROSS_VALIDATION, PlannedRow, PlannedTable, Split
from experiments.progress import Progress
from experiments.results import RowResult, Score, TableResult
from experiments.statistics import paired_bootstrap
from experiments.task import Data, Evaluator, Outcome, System, Task, Units
from experiments.workers import outcomes_of


@dataclass(frozen=True)
class Evaluation:
    """One system's results. A unit is predicted once: in its fold, or in its test set."""

    statistics: Mapping[int, Any]
    predictions: Mapping[int, Any]
    weights: Any
    """As learned from all the training data."""

    def on(self, *parts: Units) -> list[Any]:
        return [self.statistics[unit] for part in parts for unit in part.tolist()]


def evaluate(
    evaluator: Evaluator,
    systems: Sequence[System],
    data: Data,
    splits: Sequence[Split],
    *,
    seed: int,
    jobs: int,
    progress: Progress,
) -> dict[System, Evaluation]:
    folds = [part for split in splits if split.name == CROSS_VALIDATION for part in split.parts]
    rounds = [(np.setdiff1d(data.train, fold), fold) for fold in folds]
    rounds.append((data.train, np.unique(np.concatenate([data.train[:0], *data.tests.values()]))))
    work = [(system, train, test) for system in systems for train, test in rounds]
    outcomes: list[Outcome] = []
    with progress.stage("Learning and scoring", len(work)) as advance:
        for outcome in outcomes_of(evaluator, work, seed, jobs):
            outcomes.append(outcome)
            advance()
    units = [unit for _, test in rounds for unit in test.tolist()]
    return {
        system: _gather(units, outcomes[index * len(rounds) : (index + 1) * len(rounds)])
        for index, system in enumerate(systems)
    }


def _gather(units: Sequence[int], outcomes: Sequence[Outcome]) -> Evaluation:
    statistics = [each for outcome in outcomes for each in outcome.statistics]
    predictions = [each for outcome in outcomes for each in outcome.predictions]
    return Evaluation(
        dict(zip(units, statistics, strict=True)),
        dict(zip(units, predictions, strict=True)),
        outcomes[-1].weights,
    )


def tabulate(
    task: Task,
    table: PlannedTable,
    splits: Sequence[Split],
    evaluations: Mapping[System, Evaluation],
) -> TableResult:
    metric, config = task.metric, task.config

    def named(statistics: Sequence[Any]) -> dict[str, float]:
        return dict(zip(metric.names, metric(statistics).tolist(), strict=True))

    def score(row: PlannedRow, split: Split) -> Score:
        evaluation = evaluations[row.system]
        own, reference = (
            evaluations[each.system].on(*split.parts) for each in (row, table.against)
        )
        folds = split.parts if split.name == CROSS_VALIDATION else []
        gain = None
        if row is not table.against:
            gain = paired_bootstrap(metric, own, reference, config.protocol.bootstrap, config.seed)
        by_fold = [named(evaluation.on(fold)) for fold in folds]
        return Score(named(own), by_fold, gain, dict(row.published.get(split.name, {})))

    rows = {
        row.name: RowResult(
            row.system.sets,
            row.system.baseline,
            {split.name: score(row, split) for split in splits},
        )
        for row in table.rows
    }
    return TableResult(table.title, table.note, table.against.name, rows)
