"""The commands and snippets of the Markov logic tutorial give what it shows."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TUTORIAL = (ROOT / "docs" / "mln.md").read_text(encoding="utf-8")
NUMBER = r"-?\d+\.\d+"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


@pytest.fixture(autouse=True)
def _in_the_example_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "smokers", tmp_path / "smokers"))


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.split()[3])
def test_commands(genelogic, block):
    for step in block.split("$ ")[1:]:
        command, _, shown = step.partition("\n")
        program, *words = shlex.split(command)
        status, out, _ = (
            (0, Path(*words).read_text(), "") if program == "cat" else genelogic(*words)
        )
        assert status == 0
        assert re.sub(NUMBER, "", out).split() == re.sub(NUMBER, "", shown).split()
        found, expected = (list(map(float, re.findall(NUMBER, text))) for text in (out, shown))
        assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("block", blocks("python"), ids=["files", "objects"])
def test_snippets(block):
    assert "assert" in block
    Path("snippet.py").write_text(block)
    runpy.run_path("snippet.py")


def test_a_neural_network_trains_with_the_formula():
    found = runpy.run_path(str(ROOT / "examples" / "neural_scores.py"))["main"]()
    assert found["weight of the formula"] > 3
    assert found["accuracy with the formula"] > found["accuracy of the network alone"] + 0.1
