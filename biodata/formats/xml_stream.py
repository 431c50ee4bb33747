"""XML, a record at a time. No entity is expanded and no DTD is fetched."""

from collections.abc import Iterator, Mapping
from typing import IO, Any

from lxml import etree

from biodata.errors import InputError
from biodata.files import StrPath


def records(stream: IO[bytes], file: StrPath, record_of: Mapping[str, str]) -> Iterator[Any]:
    """The elements whose name `record_of` gives for the root's. Each is freed after its turn."""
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
        if root.tag not in record_of:
            expected = " or ".join(f"<{tag}>" for tag in record_of)
            cause = f"this XML starts with <{root.tag}>; expected {expected}"
            raise InputError(cause, file, root.sourceline)
        count = 0
        for event, element in events:
            if event == "end" and element.tag == record_of[root.tag]:
                yield element
                count += 1
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"malformed XML: {error.msg}", file, error.lineno or None) from None
    # NCBI answers a request that fails with an <error> in place of the articles.
    if not count and (message := root.findtext(".//error")):
        raise InputError(f"this XML holds no article, but an error: {message}", file)


def unexpanded(entity: Any, file: StrPath) -> InputError:
    cause = f"the entity {entity.text} is not expanded; write its text in its place"
    return InputError(cause, file, entity.getparent().sourceline)
