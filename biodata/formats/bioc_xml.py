"""BioC XML, a document at a time. No entity is expanded and no DTD is fetched."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from lxml import etree

from biodata.document import Document
from biodata.errors import InputError
from biodata.files import StrPath
from biodata.formats.bioc import COLLECTION, Node, from_document, to_document

_LISTS = ("passage", "sentence", "annotation", "location", "relation", "node")
_ATTRIBUTES = {"annotation": ["id"], "relation": ["id"], "location": ["offset", "length"]}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(stream: IO[bytes], file: StrPath, annotations: bool) -> Iterator[Document]:
    events = etree.iterparse(
        stream,
        events=("start", "end"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        _, root = next(events)
        if root.tag != "collection":
            cause = f"this XML starts with <{root.tag}>; BioC starts with <collection>"
            raise InputError(cause, file, root.sourceline)
        for event, element in events:
            if event == "end" and element.tag == "document":
                for entity in element.iter(etree.Entity):
                    cause = f"the entity {entity.text} is not expanded; write its text in its place"
                    raise InputError(cause, file, entity.getparent().sourceline)
                yield to_document(_node(element), file, element.sourceline, annotations)
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"malformed XML: {error.msg}", file, error.lineno) from None


def _node(element: Any) -> Node:
    node: Node = {**element.attrib, "infons": {}, "line": element.sourceline}
    node.update({f"{tag}s": [] for tag in _LISTS})
    for child in element:
        if child.tag == "infon":
            node["infons"][child.get("key", "")] = child.text or ""
        elif child.tag in _LISTS:
            node[f"{child.tag}s"].append(_node(child))
        else:
            node[child.tag] = "".join(child.itertext())
    return node


def write(documents: Iterable[Document], out: IO[str]) -> None:
    head = "".join(f"<{tag}>{text}</{tag}>" for tag, text in COLLECTION.items())
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<collection>{head}\n')
    for document in documents:
        element = _element("document", from_document(document))
        out.write(etree.tostring(element, encoding="unicode", pretty_print=True))
    out.write("</collection>\n")


def _element(tag: str, node: Node) -> Any:
    element = etree.Element(tag)
    for key, value in node.items():
        if key in _ATTRIBUTES.get(tag, ()):
            element.set(key, str(value))
        elif key == "infons":
            for name, text in value.items():
                etree.SubElement(element, "infon", key=name).text = _NOT_IN_XML.sub(" ", text)
        elif isinstance(value, list):
            element.extend(_element(key.removesuffix("s"), child) for child in value)
        else:
            etree.SubElement(element, key).text = _NOT_IN_XML.sub(" ", str(value))
    return element
