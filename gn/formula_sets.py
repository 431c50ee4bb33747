"""The names of the packaged formula sets, each a file in `formulas/`."""

from collections.abc import Iterable
from pathlib import Path

from biodata.errors import InputError, unknown

FOLDER = Path(__file__).with_name("formulas")
DECLARATIONS = FOLDER / "declarations.mln"

BASE_SETS = ("prior",)
INDIVIDUAL_SETS = (
    *("individual", "match", "symbol", "abbreviation", "species"),
    *("location", "go", "tissue", "partners", "publications"),
)
COLLECTIVE_SETS = ("salience", "coreference", "transitivity", "ppi")
"""Within a section. `transitivity` needs `coreference` beside it."""
PAPER_SETS = (*BASE_SETS, *INDIVIDUAL_SETS, "human_gene", *COLLECTIVE_SETS, "cross_section")
BEST_SETS = ("local", "discourse", "consistency")


def formula_files(sets: Iterable[str]) -> list[Path]:
    """The declarations, then a file for each packaged set's name or path ending in `.mln`."""
    packaged = {path.stem: path for path in sorted(FOLDER.glob("*.mln")) if path != DECLARATIONS}
    files = [DECLARATIONS]
    for name in sets:
        if not name.endswith(".mln") and name not in packaged:
            raise InputError(unknown("formula set", name, packaged))
        file = packaged.get(name, Path(name))
        if file.stem in (earlier.stem for earlier in files):
            raise InputError(f"two formula sets are named {file.stem!r}")
        files.append(file)
    return files
