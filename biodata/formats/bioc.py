"""BioC's data model, as the nested dictionaries of its JSON form. XML goes through it too."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from biodata.document import GENE, Annotation, Document, Relation, Section
from biodata.errors import InputError
from biodata.files import StrPath
from biodata.formats.records import MAX_DOCUMENT, Record, annotate, format_identifier

Node = dict[str, Any]

COLLECTION = {"source": "genelogic", "date": "", "key": ""}
_IDENTIFIER_KEYS = ("identifier", "ncbi gene identifier", "ncbi gene", "entrez_id")


def to_document(node: Node, file: StrPath, line: int, annotations: bool) -> Document:
    try:
        document = Document(str(node["id"]).strip(), tuple(_sections(node)))
        if not annotations:
            return document
        parts = [node, *node["passages"]]
        parts += [sentence for part in parts for sentence in part.get("sentences") or ()]
        records = [_record(a, line) for part in parts for a in part.get("annotations") or ()]
        relations = tuple(_relations(node))
    except KeyError as error:
        raise InputError(f"a part of this BioC document lacks its {error}", file, line) from None
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"malformed BioC document: {error}", file, line) from None
    return annotate(replace(document, relations=relations), records, file)


def _sections(node: Node) -> Iterator[Section]:
    end = 0
    for index, passage in enumerate(node["passages"]):
        start, text = int(passage["offset"]), passage.get("text") or ""
        for sentence in () if text else passage.get("sentences") or ():
            gap = min(int(sentence["offset"]) - start - len(text), MAX_DOCUMENT)
            if gap < 0:
                raise ValueError(f"the sentence at {sentence['offset']} overlaps the text before")
            text += " " * gap + sentence["text"]
        if start < end:
            raise ValueError(f"the passage at offset {start} overlaps the one that ends at {end}")
        if not isinstance(text, str):
            raise ValueError(f"the text of the passage at offset {start} is not a string")
        if (end := start + len(text)) > MAX_DOCUMENT:
            raise ValueError(f"a document is limited to {MAX_DOCUMENT:,} characters")
        infons = passage.get("infons") or {}
        is_title = index == 0 and len(node["passages"]) > 1
        kind = infons.get("section_type") or infons.get("type")
        yield Section((kind or ("title" if is_title else "abstract")).lower(), start, text)


def _record(node: Node, line: int) -> Record:
    infons = {key: str(value or "").strip() for key, value in (node.get("infons") or {}).items()}
    keys = [key for key in infons if key.lower() in _IDENTIFIER_KEYS]
    identifier = next(filter(None, [infons.pop(key) for key in keys]), "")
    if not node["locations"]:
        raise KeyError("location")
    # A mention in several pieces is taken from its first character to its last.
    start = min(int(place["offset"]) for place in node["locations"])
    end = max(int(place["offset"]) + int(place["length"]) for place in node["locations"])
    type, text = infons.pop("type", GENE), str(node.get("text") or "")
    return Record(start, end, text, type, identifier, node.get("line", line), infons)


def _relations(node: Node) -> Iterator[Relation]:
    for relation in node.get("relations") or ():
        infons = relation.get("infons") or {}
        for type, first, second in (("relation", "Gene1", "Gene2"), ("type", "entity1", "entity2")):
            if first in infons:
                yield Relation(infons[type], infons[first], infons[second])


def from_document(document: Document) -> Node:
    passages: list[Node] = [
        {
            "infons": {"type": section.kind},
            "offset": section.start,
            "text": section.text,
            "sentences": [],
            "annotations": [],
            "relations": [],
        }
        for section in document.sections
    ]
    for index, annotation in enumerate(document.annotations):
        passage = passages[document.section_at(annotation.start)]
        passage["annotations"].append(_annotation_node(index, annotation))
    relations = [
        {
            "id": f"R{index}",
            "infons": {"type": r.type, "entity1": r.first, "entity2": r.second},
            "nodes": [],
        }
        for index, r in enumerate(document.relations)
    ]
    return {
        "id": document.id,
        "infons": {},
        "passages": passages,
        "annotations": [],
        "relations": relations,
    }


def _annotation_node(index: int, annotation: Annotation) -> Node:
    details = {key: str(value) for key, value in annotation.details.items()}
    return {
        "id": str(index),
        "infons": {"type": annotation.type, "identifier": format_identifier(annotation), **details},
        "locations": [{"offset": annotation.start, "length": annotation.end - annotation.start}],
        "text": annotation.text,
    }
