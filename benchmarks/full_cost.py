"""The cost of a result file, on one scale for every engine.

Engines print costs that drop different constants. This one is the sum of |weight| over every
grounding in its costly state (false under a positive weight, true under a negative one), with
those that the evidence settles included.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import mln
from mln.grounding.grounder import RULE, Grounder
from mln.grounding.queries import all_rows


def full_cost(model: mln.Model, evidence: Sequence[Path], result: Path) -> float:
    """`result` lists the true query atoms; every atom that no file lists is false."""
    grounder = Grounder(model, mln.read_evidence(model, [*evidence, result]), frozenset())
    total = 0.0
    for job in grounder.jobs(settled_too=True):
        numbers, broken = list(job.template.numbers), np.zeros(len(model.rules))
        for rows in all_rows(job.query.joins((), open_only=False)):
            owners = rows.columns.get(RULE, np.full(rows.size, numbers[0]))
            broken += np.bincount(owners, rows.multipliers, len(broken))
        free = (name for name in job.clause.variables if name not in job.template.slots)
        groundings = math.prod(len(job.query.domain(name)) for name in free)
        for number in numbers:
            rule = model.rules[number]
            if rule.hard and broken[number]:
                return math.inf
            weight = (rule.weight or 0.0) * job.clause.share
            total += abs(weight) * (broken[number] if weight > 0 else groundings - broken[number])
    return total
