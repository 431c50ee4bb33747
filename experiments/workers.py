"""Evaluations in this process or in several, with the same results."""

from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from experiments.task import Evaluator, Outcome, System, Units

Job = tuple[System, Units, Units]
"""A system, the units that it learns from, and those that it predicts."""

_evaluator: Evaluator


def outcomes_of(
    evaluator: Evaluator, work: Sequence[Job], seed: int, jobs: int
) -> Iterator[Outcome]:
    """In the order of `work`.

    Numerical libraries get one thread everywhere: their sums depend on how many they have.
    """
    if (processes := min(jobs, len(work))) == 1:
        with threadpool_limits(1):
            yield from (evaluator.evaluate(*job, seed) for job in work)
        return
    with parallel_config("loky", inner_max_num_threads=1):
        workers = Parallel(
            processes, return_as="generator", batch_size=1, initializer=_keep, initargs=(evaluator,)
        )
        yield from workers(delayed(_evaluate)(job, seed) for job in work)


def _keep(evaluator: Evaluator) -> None:
    global _evaluator
    _evaluator = evaluator


def _evaluate(job: Job, seed: int) -> Outcome:
    return _evaluator.evaluate(*job, seed)
