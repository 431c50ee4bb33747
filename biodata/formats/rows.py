"""Annotations without their text: a table for spreadsheets, and JSON Lines for programs."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import IO

from biodata.document import Document


def as_text(cell: object) -> object:
    """Keep a spreadsheet from running a user's text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def write_tsv(documents: Iterable[Document], out: IO[str], details: Sequence[str]) -> None:
    """A row per (span, ID), and a last column for each of the named `details`."""
    table = csv.writer(out, delimiter="\t", lineterminator="\n")
    table.writerow(["document", "start", "end", "text", "gene_id", *details])
    for document in documents:
        for gene in document.genes:
            text = " ".join(gene.text.split())
            known = {**gene.details, **(gene.explanation.as_fields() if gene.explanation else {})}
            more = [known.get(key, "") for key in details]
            for id in gene.ids:
                table.writerow(map(as_text, [document.id, gene.start, gene.end, text, id, *more]))


def write_jsonl(documents: Iterable[Document], out: IO[str]) -> None:
    """A line per document, also for one without links."""
    for document in documents:
        links = [
            {"start": gene.start, "end": gene.end, "text": gene.text, "gene_id": id, **gene.details}
            | ({"explanation": asdict(gene.explanation)} if gene.explanation else {})
            for gene in document.genes
            for id in gene.ids
        ]
        out.write(json.dumps({"document": document.id, "links": links}, ensure_ascii=False) + "\n")
