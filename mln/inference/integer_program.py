"""The most probable world as an integer program, which HiGHS solves to a proven bound."""

import math
from threading import Event
from typing import NamedTuple

import highspy
import numpy as np
from scipy import sparse

from mln.compiled import run_on_threads
from mln.graph import Graph
from mln.network import Network


class Outcome(NamedTuple):
    """The best world found, if any, and a cost that none is below: infinite if none exists."""

    world: np.ndarray | None
    bound: float


def solve(network: Network, costs: np.ndarray, seconds: float = math.inf) -> Outcome:
    """`costs` has one entry for each factor, and is infinite for the hard ones."""
    solver, stopped = highspy.Highs(), Event()
    for option, value in (("output_flag", False), ("mip_rel_gap", 0.0), ("time_limit", seconds)):
        solver.setOptionValue(option, value)
    solver.passModel(_program(network, costs))
    for callback in (solver.cbMipInterrupt, solver.cbSimplexInterrupt, solver.cbIpmInterrupt):
        callback.subscribe(lambda event: event.interrupt() if stopped.is_set() else None)
    run_on_threads([solver.run], 1, stop=stopped.set)
    if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return Outcome(None, math.inf)
    info = solver.getInfo()
    found = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
    world = np.array(solver.getSolution().col_value[: network.atom_count]) > 0.5 if found else None
    return Outcome(world, max(info.mip_dual_bound, float(costs[costs < 0].sum())))


class _Program:
    """Constraints `atoms @ x + coefficient * z >= floor`, each with at most one extra binary z."""

    def __init__(self, atom_count: int) -> None:
        self.objective = [np.zeros(atom_count)]
        self.columns = atom_count
        self.rows: list[tuple[sparse.csr_array, np.ndarray, np.ndarray, np.ndarray]] = []

    def new_binaries(self, costs: np.ndarray) -> np.ndarray:
        self.objective.append(costs)
        self.columns += len(costs)
        return np.arange(self.columns - len(costs), self.columns)

    def at_least(self, atoms: sparse.csr_array, floor: np.ndarray) -> None:
        nothing = np.zeros(len(floor), int)
        self.rows.append((atoms, nothing, nothing, floor))

    def at_least_when(
        self, atoms: sparse.csr_array, floor: np.ndarray, z: np.ndarray, on: bool
    ) -> None:
        slack = floor - atoms.minimum(0).sum(axis=1)
        self.rows.append((atoms, z, -slack if on else slack, floor - slack if on else floor))

    def pay_if_at_most(self, atoms: sparse.csr_array, top: np.ndarray, costs: np.ndarray) -> None:
        penalty = costs > 0
        self.at_least_when(
            atoms[penalty], top[penalty] + 1, self.new_binaries(costs[penalty]), False
        )
        atoms, top, z = atoms[costs < 0], top[costs < 0], self.new_binaries(costs[costs < 0])
        clause = top == atoms.minimum(0).sum(axis=1)
        self.at_least_when(-atoms[~clause], -top[~clause], z[~clause], True)
        # For a broken clause, a row for each literal relaxes far more tightly than one for all.
        edges = atoms[clause].tocoo()
        signs = -np.sign(edges.data)
        shape = (edges.nnz, atoms.shape[1])
        literals = sparse.csr_array((signs, edges.col, np.arange(edges.nnz + 1)), shape)
        self.at_least_when(literals, signs.clip(0), z[clause][edges.row], True)


def _program(network: Network, costs: np.ndarray) -> highspy.HighsLp:
    program, count = _Program(network.atom_count), network.atom_count
    blocks = Graph(network.variable_starts, np.arange(count), np.ones(count), count).to_scipy()
    shared = np.diff(network.variable_starts) > 1
    program.at_least(-blocks[shared], -np.ones(shared.sum()))
    program.at_least(blocks[~network.optional], np.ones((~network.optional).sum()))

    # Turn over the factors that are open upward, so that each is broken up to some sum.
    matrix = network.graph.to_scipy().astype(np.float64)
    upward = network.high >= matrix.maximum(0).sum(axis=1)
    matrix = sparse.csr_array(sparse.diags_array(np.where(upward, -1.0, 1.0)) @ matrix)
    low, high = np.where(upward, (-network.high, -network.low), (network.low, network.high))
    hard, banded = np.isinf(costs), low > matrix.minimum(0).sum(axis=1)

    program.at_least(matrix[hard & ~banded], high[hard & ~banded] + 1)
    above = program.new_binaries(np.zeros((hard & banded).sum()))
    program.at_least_when(matrix[hard & banded], high[hard & banded] + 1, above, True)
    program.at_least_when(-matrix[hard & banded], 1 - low[hard & banded], above, False)
    program.pay_if_at_most(matrix[~hard], high[~hard], costs[~hard])
    program.pay_if_at_most(matrix[~hard & banded], low[~hard & banded] - 1, -costs[~hard & banded])
    return _as_highs(program)


def _as_highs(program: _Program) -> highspy.HighsLp:
    atoms, *rest = zip(*program.rows, strict=True)
    z, coefficients, floors = map(np.concatenate, rest)
    matrix = sparse.vstack(atoms, format="csr")
    matrix.resize((len(floors), program.columns))
    matrix = matrix + sparse.csr_array((coefficients, z, np.arange(len(z) + 1)), matrix.shape)
    lp = highspy.HighsLp()
    lp.num_row_, lp.num_col_ = matrix.shape
    lp.col_cost_ = np.concatenate(program.objective)
    lp.col_lower_, lp.col_upper_ = np.zeros(program.columns), np.ones(program.columns)
    lp.row_lower_, lp.row_upper_ = floors, np.full(len(floors), np.inf)
    lp.integrality_ = [highspy.HighsVarType.kInteger] * program.columns
    lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    lp.a_matrix_.start_, lp.a_matrix_.index_ = matrix.indptr, matrix.indices
    lp.a_matrix_.value_ = matrix.data
    return lp
