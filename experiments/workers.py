"""Evaluations in this process or in several, with the same results."""

import time
from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from experiments.task import Evaluator, Outcome, System, Units

Job = tuple[System, Units, Units]
"""A system, the units that it learns from, and those that it predicts."""

WORTH_WORKERS = 20.0
"""Seconds of remaining work that repay starting the workers and sending them the data."""

_evaluator: Evaluator


def outcomes_of(
    evaluator: Evaluator, work: Sequence[Job], seed: int, jobs: int
) -> Iterator[Outcome]:
    """In the order of `work`.

    Work starts in this process, which so compiles the kernels once for all, and moves to workers
    if enough remains. Numerical libraries get one thread: their sums depend on how many they have.
    """
    previous, threads = 0.0, ThreadpoolController()
    for done, job in enumerate(work, 1):
        started = time.perf_counter()
        with threads.limit(limits=1):
            outcome = evaluator.evaluate(*job, seed)
        seconds, rest = time.perf_counter() - started, work[done:]
        yield outcome
        # The quicker of two, since one job may have been slow only because it compiled.
        if min(jobs, len(rest)) > 1 and min(seconds, previous) * len(rest) > WORTH_WORKERS:
            yield from _in_workers(evaluator, rest, seed, min(jobs, len(rest)))
            return
        previous = seconds


def _in_workers(
    evaluator: Evaluator, work: Sequence[Job], seed: int, processes: int
) -> Iterator[Outcome]:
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
