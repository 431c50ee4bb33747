"""The knowledge base's tables, and how they are stored: columns in one `.npz`, no pickle."""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Strings = list[str]
Table = TypeVar("Table")

VERSION = 1
NO_PMID = 0
# From most to least authoritative; a gene's name is stored once, under the first that applies.
NAME_KINDS = ("symbol", "full_name", "protein_name", "alias", "previous", "designation", "chain")


@dataclass(frozen=True)
class Genes:
    """Sorted by ID. `type` is NCBI's: protein-coding, ncRNA, pseudo..."""

    id: Ints
    taxon: Ints
    symbol: Strings
    full_name: Strings
    type: Strings
    location: Strings
    """Such as 17p13.1; several are joined by `|`."""
    publications: Ints


@dataclass(frozen=True)
class Names:
    """Sorted by gene. `kind` is one of `NAME_KINDS`; `source` is ncbi, hgnc or uniprot."""

    gene: Ints
    text: Strings
    kind: Strings
    source: Strings


@dataclass(frozen=True)
class Links:
    """Sorted by gene, with a row for each article that supports a link, or one with `NO_PMID`."""

    gene: Ints
    target: Ints
    pmid: Ints


@dataclass(frozen=True)
class Pairs:
    """Sorted by key."""

    key: Ints
    value: Ints


@dataclass(frozen=True)
class Lexicon:
    """Names with the number of what they name: a taxon, a GO term or a family."""

    text: Strings
    id: Ints


@dataclass(frozen=True)
class Terms:
    """Names with the accession of what they name."""

    text: Strings
    accession: Strings


def from_rows(table: type[Table], rows: Iterable[Sequence[Any]]) -> Table:
    columns = fields(table)  # type: ignore[arg-type]
    values = list(zip(*rows, strict=True)) or [()] * len(columns)
    return table(
        *(
            list(cells) if column.type == Strings else np.array(cells, np.int32)
            for column, cells in zip(columns, values, strict=True)
        )
    )


def pack(tables: Mapping[str, Any], about: Mapping[str, Any]) -> bytes:
    arrays: dict[str, Any] = {"about": _encode([json.dumps({"version": VERSION, **about})])}
    for name, table in tables.items():
        for column, values in vars(table).items():
            arrays[f"{name}.{column}"] = _encode(values) if isinstance(values, list) else values
    stored = io.BytesIO()
    np.savez_compressed(stored, **arrays)
    return stored.getvalue()


def unpack(data: bytes, name: str, table: type[Table]) -> Table:
    with np.load(io.BytesIO(data)) as arrays:
        columns = [arrays[f"{name}.{column.name}"] for column in fields(table)]  # type: ignore[arg-type]
    for column in columns:
        column.flags.writeable = False
    return table(*(_decode(column) if column.dtype == np.uint8 else column for column in columns))


def unpack_about(data: bytes) -> dict[str, Any]:
    """Empty if the bytes are not a knowledge base."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return {}
    with np.load(io.BytesIO(data)) as arrays:
        return json.loads(_decode(arrays["about"])[0]) if "about" in arrays else {}


def _encode(strings: Strings) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)


def _decode(column: NDArray[np.uint8]) -> Strings:
    return column.tobytes().decode().split("\n")[:-1]
