import pytest
from oracle import random_problem
from smokers import FRIENDS, SMOKERS

import mln


@pytest.fixture(scope="session")
def random_networks():
    """Seeded random networks that have a world, each with its oracle."""
    found = []
    for seed in range(120):
        question, oracle = random_problem(seed)
        try:
            if oracle.possible:
                found.append((question.grounder().network(), oracle))
        except mln.MlnError as error:
            if "not supported" not in error.cause:
                raise
    assert len(found) > 70
    return found


@pytest.fixture
def ask():
    def question(model, evidence, query, dialect="alchemy", **options):
        parsed = mln.parse_model(model, dialect)
        return mln.Question(parsed, mln.parse_evidence(parsed, evidence), query, **options)

    return question


@pytest.fixture
def smokers(ask):
    return ask(SMOKERS, FRIENDS, "Smokes,Cancer")


@pytest.fixture
def files(tmp_path):
    """Writes a model and its evidence, and gives the flags that name them."""

    def write(model=SMOKERS, evidence=FRIENDS, flag="-e"):
        (tmp_path / "model.mln").write_text(model)
        (tmp_path / "facts.db").write_text(evidence)
        return "-i", tmp_path / "model.mln", flag, tmp_path / "facts.db"

    return write
