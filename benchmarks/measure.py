"""Run a command, and measure its time and peak memory."""

import os
import platform
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

GENELOGIC = (sys.executable, "-m", "genelogic")

# A child's peak memory starts from its parent's, so a bare interpreter does the starting.
_STARTER = """
import os, sys, time
began = time.perf_counter()
pid = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
_, status, usage = os.wait4(pid, 0)
wall, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
with open(sys.argv[1], "w") as report:
    print(wall, cpu, usage.ru_maxrss, status, file=report)
"""


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    finished: bool
    output: str


def measure(command: Sequence[object], folder: Path, cpu_limit: int | None = None) -> Run:
    """A command that passes `cpu_limit` seconds is cut; any other failure is an error."""

    def limit() -> None:
        if cpu_limit:
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_limit, cpu_limit))

    with tempfile.NamedTemporaryFile("r") as report:
        words = [sys.executable, "-S", "-c", _STARTER, report.name, *map(str, command)]
        done = subprocess.run(words, cwd=folder, preexec_fn=limit, capture_output=True, check=True)
        wall, cpu, kilobytes, status = map(float, report.read().split())
    output = (done.stdout[-4000:] + done.stderr[-4000:]).decode(errors="replace")
    if status and not (cpu_limit and status == signal.SIGKILL):
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{output}")
    return Run(wall, cpu, kilobytes / 1024, not status, output)


def median_run(command: Sequence[object], folder: Path, repeats: int = 3) -> Run:
    return sorted(measure(command, folder) for _ in range(repeats))[repeats // 2]


def print_table(title: str, rows: Iterable[dict[str, str]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    for number, row in enumerate(rows):
        if not number:
            print(f"\n## {title}\n\n| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


def print_machine() -> None:
    load = os.getloadavg()[0]
    print(f"{time.strftime('%F')}, {platform.platform()}, {os.cpu_count()} cores, load {load:.1f}")
