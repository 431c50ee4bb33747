import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def scores(script, capsys):
    runpy.run_path(str(EXAMPLES / script))["main"]()
    return [float(f) for f in re.findall(r"F (\d\.\d+)", capsys.readouterr().out)]


def test_cross_validation(capsys):
    *folds, mean = scores("cross_validation.py", capsys)
    assert len(folds) == 10
    assert mean == pytest.approx(sum(folds) / 10, abs=0.001)
    assert mean > 0.7


def test_ablation(capsys):
    whole, *without = scores("ablation.py", capsys)
    assert len(without) == 7
    assert min(without) < whole
