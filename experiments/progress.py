"""Progress on standard error: bars on a terminal, and a line per stage in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console


class Progress:
    def __init__(self, *, quiet: bool = False) -> None:
        self.console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)
        self.seconds: dict[str, float] = {}

    def say(self, message: str) -> None:
        self.console.print(message, soft_wrap=True)

    @contextmanager
    def stage(self, name: str, steps: int | None = None) -> Iterator[Callable[[], None]]:
        """Time a stage; call what this gives after each of its steps."""
        started = time.perf_counter()
        bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            *([progress.MofNCompleteColumn(), progress.TimeRemainingColumn()] if steps else []),
            progress.TimeElapsedColumn(),
            console=self.console,
            transient=True,
        )
        bar = bars.add_task(name, total=steps)
        if self.console.is_terminal:
            bars.start()
        else:
            self.say(f"{name}...")
        try:
            yield lambda: bars.advance(bar)
        finally:
            if self.console.is_terminal:
                bars.stop()
        self.seconds[name] = round(time.perf_counter() - started, 2)
        self.say(f"{name}: {self.seconds[name]:.1f} s")
