"""The engine beside Alchemy, in one run, and beside Tuffy's recorded figures.

    GENELOGIC_DATA=... python benchmarks/engine.py --alchemy FOLDER [map scale marginals learning]

FOLDER holds Alchemy's `infer` and `learnwts`. Our times are by the wall clock, start-up included
unless a column says otherwise. Alchemy has one thread and gets its CPU time, which is never more
than its wall time.
"""

import argparse
import gzip
import math
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from full_cost import full_cost
from linked_pages import write_problem
from measure import GENELOGIC, measure, median_run, print_machine, print_table

import mln
from biodata.files import data_file
from experiments.tasks.mln import average_precision

SMOKERS = "smokers-synthetic/smokers.mln"


class Peer(NamedTuple):
    seconds: float
    megabytes: float
    cost: float | None


class Problem(NamedTuple):
    """`tuffy` is its best recorded run, in CPU seconds on a machine like the documented one."""

    model: str
    evidence: str
    query: str
    tuffy: Peer | None = None
    flips: int = 1_000_000


PROBLEMS = {
    "smokers n100": Problem(SMOKERS, "smokers-synthetic/n100.db", "Smokes,Cancer"),
    "smokers n1000": Problem(SMOKERS, "smokers-synthetic/n1000.db", "Smokes,Cancer", Peer(7.5, 348, 648.9)),
    "smokers n5000": Problem(SMOKERS, "smokers-synthetic/n5000.db.gz", "Smokes,Cancer", Peer(9.9, 485, 3660.6)),
    "RC1000": Problem("tuffy-rc1000/prog-soft-alchemy.mln", "tuffy-rc1000/evidence.db", "category", Peer(9.0, 465, 702.94)),
    "RC": Problem("tuffy-class/prog-alchemy.mln", "tuffy-class/evidence.db.gz", "category", Peer(17, 371, 29_972.9)),
    "LP": Problem("tuffy-cse/prog-alchemy.mln", "tuffy-cse/evidence.db", "advisedBy", Peer(29, 343, None)),
    "Cora ER": Problem("cora-er/er-fields.mln", "cora-er/S2-evidence.db", "SameBib,SameAuthor,SameTitle,SameVenue", flips=100_000),
}  # fmt: skip
AREAS = ("language", "theory", "graphics", "systems")


@dataclass
class Bench:
    alchemy: Path
    folder: Path
    cut: int
    areas: int

    def local(self, *names: str) -> Path:
        """A plain copy in the scratch folder, since Alchemy reads no gzip and writes beside its input."""
        paths = [
            Path(name) if Path(name).is_absolute() else data_file(f"mln/{name}") for name in names
        ]
        parts = (
            gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths
        )
        copy = self.folder / f"{paths[0].parent.name}-{paths[0].name.removesuffix('.gz')}"
        copy.write_bytes(b"\n".join(parts))
        return copy

    def flags(self, problem: Problem) -> list[object]:
        model, evidence = self.local(problem.model), self.local(problem.evidence)
        return ["-i", model, "-e", evidence, "-q", problem.query, "-r", self.folder / "result"]

    def question(self, problem: Problem) -> mln.Question:
        model = mln.read_model(self.local(problem.model))
        return mln.Question(
            model, mln.read_evidence(model, self.local(problem.evidence)), problem.query
        )

    def cost(self, problem: Problem) -> float:
        """Under Tuffy's own weights where there are such: Alchemy's copies are nudged by 0.0001."""
        original = problem.model.replace("-alchemy", "")
        model = mln.read_model(
            self.local(original), "tuffy" if original != problem.model else "alchemy"
        )
        return full_cost(model, [self.local(problem.evidence)], self.folder / "result")

    def smallest(self) -> list[object]:
        return self.flags(Problem(SMOKERS, "smokers-synthetic/n8.db", "Smokes,Cancer"))


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def most_probable(bench: Bench) -> Iterator[list[object]]:
    yield ["model", "ours s", "no start-up", "extra MB", "cost", "Alchemy s", "MB", "cost", "Tuffy s", "MB", "cost", "speed-up", "no start-up"]  # fmt: skip
    floor = median_run([*GENELOGIC, "mln", "infer", *bench.smallest()], bench.folder).megabytes
    pages = Problem(*map(str, write_problem(bench.folder, 2000)), "Topic")
    for name, problem in (PROBLEMS | {"2,000 linked pages": pages}).items():
        flags = bench.flags(problem)
        ours = median_run([*GENELOGIC, "mln", "infer", *flags], bench.folder)
        cost = bench.cost(problem)
        inside = min(
            timed(lambda p=problem: bench.question(p).most_probable().true_atoms())
            for _ in range(2)
        )
        search = ["-m", "-mwsMaxSteps", problem.flips, "-seed", 1]
        run = measure([bench.alchemy / "infer", *search, *flags], bench.folder, bench.cut)
        alchemy = Peer(run.cpu, run.megabytes, bench.cost(problem) if run.finished else None)
        row: list[object] = [
            name,
            f"{ours.wall:.2f}",
            f"{inside:.3f}",
            f"{ours.megabytes - floor:.0f}",
            f"{cost:,.2f}",
        ]
        for peer in (alchemy, problem.tuffy):
            over = "over " * (peer is alchemy and not run.finished)
            known = f"{peer.cost:,.2f}" if peer and peer.cost else ""
            row += (
                [f"{over}{peer.seconds:.3g}", f"{peer.megabytes:.0f}", known] if peer else [""] * 3
            )
        fastest = min(run.cpu, problem.tuffy.seconds if problem.tuffy else math.inf)
        yield [*row, f"{fastest / ours.wall:.1f}×", f"{fastest / inside:.0f}×"]


def scale(bench: Bench) -> Iterator[list[object]]:
    yield ["run", "ground clauses", "seconds", "peak MB"]
    with tempfile.TemporaryDirectory() as empty:
        command = ["env", f"NUMBA_CACHE_DIR={empty}", *GENELOGIC, "mln", "infer"]
        runs = {
            "smokers n8, first run": measure([*command, *bench.smallest()], bench.folder),
            "smokers n8, warm": median_run([*command, *bench.smallest()], bench.folder),
            "smokers n1000, first search": measure(
                [*command, *bench.flags(PROBLEMS["smokers n1000"])], bench.folder
            ),
        }
    for pages in (20_000, 200_000):
        flags = bench.flags(Problem(*map(str, write_problem(bench.folder, pages)), "Topic"))
        runs[f"{pages:,} linked pages"] = measure(
            [*GENELOGIC, "mln", "infer", *flags], bench.folder
        )
    for name, run in runs.items():
        yield [
            name,
            re.findall(r"([\d,]+) factors", run.output)[0],
            f"{run.wall:.2f}",
            f"{run.megabytes:.0f}",
        ]


def marginals(bench: Bench) -> Iterator[list[object]]:
    """Errors are mean absolute ones, against the mean of long runs of Gibbs sampling and MC-SAT."""
    yield ["model", "the two differ by", "Alchemy's error", "s", "ours as small", "s", "speed-up", "ours by default", "s"]  # fmt: skip
    for name in ("smokers n1000", "RC1000"):
        problem = PROBLEMS[name]
        question, samplers = bench.question(problem), {"gibbs": 65_536, "mcsat": 16_384}
        long = [
            question.marginals(method=m, precision=1e-9, max_steps=n, seed=1)
            for m, n in samplers.items()
        ]
        atoms = list(long[0].probabilities())
        gibbs, mcsat = (np.array(list(answer.probabilities().values())) for answer in long)

        def error(found: dict[str, float], atoms=atoms, reference=(gibbs + mcsat) / 2) -> float:
            return float(abs([found[atom] for atom in atoms] - reference).mean())

        def ours(
            network=long[0].network, question=question, **options: float
        ) -> tuple[float, float]:
            began = time.perf_counter()
            result = mln.marginals(network, **options)
            seconds = time.perf_counter() - began
            return error(mln.Answer(question, network, result).probabilities()), seconds

        sampling = ["-ms", "-maxSteps", 20_000, "-seed", 1]
        run = measure([bench.alchemy / "infer", *sampling, *bench.flags(problem)], bench.folder)
        seconds = float(re.findall(r"Time-Results: .* Total (\S+)", run.output)[-1])
        lines = (bench.folder / "result").read_text().splitlines()
        theirs = error({atom: float(p) for atom, p in map(str.split, lines)})
        ladder = (ours(precision=1e-9, max_steps=2**power) for power in range(4, 18))
        equal, default = next(found for found in ladder if found[0] <= theirs), ours()
        cells = [abs(gibbs - mcsat).mean(), theirs, seconds, *equal]
        yield [
            name,
            *(f"{x:.2g}" for x in cells),
            f"{seconds / equal[1]:.0f}×",
            *(f"{x:.2g}" for x in default),
        ]


def learning(bench: Bench) -> Iterator[list[object]]:
    """Both learned models are scored by our marginals, on the held-out area ai."""
    yield ["learner", "areas", "seconds", "AUC-PR"]
    model = bench.local("uw-cse/uw.mln")
    *areas, held_out = (
        bench.local(f"uw-cse/{area}-evidence.db", f"uw-cse/{area}-truth.db")
        for area in (*AREAS[: bench.areas], "ai")
    )
    flags = ["-i", model, "-t", ",".join(map(str, areas)), "-ne", "advisedBy", "-o", "learned.mln"]
    commands = {
        "ours": [*GENELOGIC, "mln", "learn", "--multiple-databases"],
        "Alchemy": [bench.alchemy / "learnwts", "-d", "-dNumIter", 10, "-multipleDatabases"],
    }
    for name, command in commands.items():
        run, area = measure([*command, *flags], bench.folder, cpu_limit=600), "cut"
        if run.finished:
            learned = mln.read_model(bench.folder / "learned.mln")
            network, truth = mln.training_example(
                learned, mln.read_evidence(learned, held_out), ["advisedBy"]
            )
            area = f"{average_precision(mln.marginals(network).probabilities, truth):.3f}"
        yield [
            name,
            ", ".join(AREAS[: bench.areas]),
            f"{run.wall if name == 'ours' else run.cpu:.1f}",
            area,
        ]


def main() -> None:
    parts = {"map": most_probable, "scale": scale, "marginals": marginals, "learning": learning}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; default: all"
    )
    parser.add_argument("--alchemy", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--cut", type=int, default=60, help="CPU seconds for Alchemy's search")
    parser.add_argument("--areas", type=int, default=len(AREAS), help="how many to learn from")
    arguments = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.alchemy.resolve(), Path(folder), arguments.cut, arguments.areas)
        for name in arguments.parts or parts:
            header, *rows = parts[name](bench)
            print_table(name, list(map(str, header)), rows)


if __name__ == "__main__":
    main()
