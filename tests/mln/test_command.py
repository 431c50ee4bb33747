import subprocess
import sys

import pytest
from smokers import SMOKERS

import mln


def test_infer_gives_true_atoms_and_says_how_many_components_are_exact(genelogic, files):
    status, out, err = genelogic("mln", "infer", *files(), "-q", "Cancer")
    assert (status, out) == (0, "Cancer(Anna)\n")
    assert "3 of 3 components solved exactly" in err


@pytest.mark.parametrize("flags", [["--marginal"], ["--method", "gibbs"], ["--method", "bp"]])
def test_infer_writes_marginals_in_alchemy_s_layout(genelogic, files, tmp_path, smokers, flags):
    (tmp_path / "query.db").write_text("Cancer(Bob)\nSmokes(x)\n")
    result = tmp_path / "result"
    assert (
        genelogic("mln", "infer", *files(), "-f", tmp_path / "query.db", "-r", result, *flags)[0]
        == 0
    )
    found = {atom: float(p) for atom, p in map(str.split, result.read_text().splitlines())}
    exact = smokers.marginals().probabilities()
    asked = ("Cancer(Bob)", "Smokes(Bob)", "Smokes(Chris)")
    assert found == pytest.approx({atom: exact[atom] for atom in asked}, abs=0.02)


@pytest.mark.parametrize(
    ("formulas", "evidence", "message"),
    [
        ("1 Smokes(x) => => Cancer(x)", "", "model.mln:8: expected a formula"),
        ("1 Smokes(x) => Cancr(x)", "", "model.mln:8: Cancr is not declared; did you mean Cancer?"),
        ("Age(person, n)\n1 Age(x, x)", "", "model.mln:9: the variable x is used with two types"),
        ("", "Smokes(Al)\n!Smokes(Al)", "facts.db:2: !Smokes(Al) contradicts Smokes(Al) at"),
        (
            "!Smokes(x).",
            "Smokes(Al)",
            "model.mln:8: the hard formula !Smokes(x) cannot hold for x = Al",
        ),
        (
            "Smokes(x) => Cancer(x).\nCancer(x) v Smokes(x) v Friends(x, x).\n!Cancer(x).",
            "Friends(Al, Bo)",
            "model.mln:10: the hard formula !Cancer(x) cannot hold together with Smokes(x) => ",
        ),
        ("Cancer(x) => Smokes(x)", "Smokes(Al)", "model.mln:8: the formula needs a weight"),
    ],
)
def test_a_mistake_gives_file_line_and_exit_2(genelogic, files, formulas, evidence, message):
    flags = files(SMOKERS + formulas, evidence)
    status, out, err = genelogic("mln", "infer", *flags, "-q", "Smokes,Cancer")
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "name the query"),
        ("-q Cancr", "did you mean Cancer"),
        ("-q Cancer -cw Cancer", "cannot be closed"),
        ("-q Cancer --precision 0.1", "--precision does not apply"),
        ("-q Cancer --method maxwalksat --marginal", "takes no --marginal"),
        ("-q Cancer -e missing.db", "missing.db: No such file"),
        ("-q Cancer --memory-limit 1e-9", "past the memory limit"),
    ],
)
def test_a_mistake_in_the_call_gives_exit_2(genelogic, files, flags, message):
    status, _, err = genelogic("mln", "infer", *files(), *flags.split())
    assert status == 2
    assert message in err


def test_a_result_never_replaces_an_input(genelogic, files):
    flags = files()
    assert genelogic("mln", "infer", *flags, "-q", "Cancer", "-r", flags[1])[0] == 2
    including = flags[1].with_name("top.mln")
    including.write_text('#include "model.mln"')
    assert genelogic("mln", "infer", "-i", including, "-q", "Cancer", "-r", flags[1])[0] == 2
    assert flags[1].read_text() == SMOKERS


@pytest.mark.parametrize("method", list(mln.LEARNERS))
def test_a_learned_file_is_input_to_infer(genelogic, files, tmp_path, method):
    people = "".join(f"Smokes(S{i})\nCancer(S{i})\n!Cancer(N{i})\n" for i in range(8))
    flags = files("Smokes(person)\nCancer(person)\nSmokes(x) => Cancer(x)", people, "-t")
    learned = tmp_path / "learned.mln"
    assert (
        genelogic("mln", "learn", *flags, "-ne", "Cancer", "--method", method, "-o", learned)[0]
        == 0
    )
    flags[3].write_text("Smokes(Al)\n!Smokes(Bo)")
    assert (
        genelogic("mln", "infer", "-i", learned, "-e", flags[3], "-q", "Cancer")[1]
        == "Cancer(Al)\n"
    )


def test_ground_explain_and_draw(genelogic, files, tmp_path):
    rows = genelogic("mln", "ground", *files(), "-q", "Smokes,Cancer")[1].splitlines()
    assert [row.split()[:2] for row in rows[1:]] == [["5", "3"], ["2", "3"], ["3", "3"], ["5", "8"]]
    out = genelogic("mln", "explain", "Cancer(Anna)", *files())[1]
    assert "+1.5  Smokes(Anna) => Cancer(Anna)" in out.partition("against:")[0]
    assert "-0.8  Cancer(Anna)" in out.partition("against:")[2]
    assert genelogic("mln", "draw", "Cancer(Anna)", *files(), "-o", tmp_path / "n.svg")[0] == 0
    assert "<svg" in (tmp_path / "n.svg").read_text()


def test_inference_imports_no_heavy_library(files, genelogic):
    words = ["mln", "infer", *map(str, files()), "-q", "Cancer"]
    genelogic(*words)
    heavy = "{'torch', 'scipy.sparse', 'scipy.linalg', 'matplotlib'} & set(sys.modules)"
    script = f"import sys; from genelogic.cli import main; main({words}); print({heavy})"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.endswith("set()\n")
