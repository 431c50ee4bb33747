import os
from pathlib import Path

import pytest

from genelogic.cli import main


@pytest.fixture(scope="session")
def data_folder():
    """The real corpora, knowledge-base sources and peer models."""
    folder = os.environ.get("GENELOGIC_DATA")
    if not folder:
        pytest.skip("needs the real data: set GENELOGIC_DATA")
    return Path(folder).resolve()


@pytest.fixture
def genelogic(capsys):
    """Run the command line in this process; gives (exit status, stdout, stderr)."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run
