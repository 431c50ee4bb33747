"""The XML formats, told apart by their root element."""

from collections.abc import Iterator
from typing import IO

from biodata.document import Document
from biodata.files import StrPath
from biodata.formats import bioc, bioc_xml, jats
from biodata.formats.xml_stream import records

_RECORD_OF_ROOT = {"collection": "document", "article": "article", "pmc-articleset": "article"}


def read(stream: IO[bytes], file: StrPath, annotations: bool) -> Iterator[Document]:
    for element in records(stream, file, _RECORD_OF_ROOT):
        if element.tag == "article":
            yield jats.to_document(element, file)
        else:
            node = bioc_xml.to_node(element, file)
            yield bioc.to_document(node, file, element.sourceline, annotations)
