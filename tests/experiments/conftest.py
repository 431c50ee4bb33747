import numpy as np
import pytest

from experiments import runner
from experiments.config import Config, Settings
from experiments.statistics import Metric, precision_recall_f
from experiments.task import Data, Evaluator, Outcome, Task


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GENELOGIC_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


class ToyData(Settings):
    test: bool = True


class ToyConfig(Config):
    data: ToyData = ToyData()


class Toy(Task, Evaluator):
    """Each unit has four items. Set `one` gets one right, `two` gets two on even units."""

    config_type = ToyConfig
    metric = Metric(("P", "R", "F"), precision_recall_f)
    baselines = ("silent",)
    sets = ("one", "two", "idle")
    calls = None

    def load(self, cache, progress):
        tests = {"held": np.arange(20, 30)} if self.config.data.test else {}
        return Data([f"u{n}" for n in range(30)], np.arange(20), tests, {"toy": "0"})

    def prepare(self, systems, cache, progress):
        return self

    def evaluate(self, system, train, test, seed):
        self.calls.append((system, train.tolist(), test.tolist()))
        right = [("one" in system.sets) + 2 * ("two" in system.sets) * (1 - u % 2) for u in test]
        return Outcome([(n, 0 if system.baseline else 4, 4) for n in right], list(test), len(train))

    def save_predictions(self, stem, units, predictions):
        stem.write_text(" ".join(map(str, predictions)))

    def save_weights(self, stem, weights):
        stem.write_text(str(weights))


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Writes a configuration of the toy task; `toy.calls` lists the evaluations made."""

    def write(text):
        (tmp_path / "toy.yaml").write_text("task: toy\n" + text)
        return tmp_path / "toy.yaml"

    Toy.calls = write.calls = []
    monkeypatch.setitem(runner.TASKS, "toy", "")
    monkeypatch.setattr(runner, "task_type", lambda name: Toy)
    return write
