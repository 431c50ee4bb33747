"""The front door: a string or a stream of documents in, links out."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path

from biodata.document import Annotation, Document
from biodata.files import StrPath
from biodata.formats import from_text
from gn.normalizer import PACKAGED_MODEL, Normalizer, batches
from mln.compiled import worker_count

# A worker takes seconds to start, in which one process links this many batches.
_BATCHES_WORTH_WORKERS = 8


def normalize(text: str, model: StrPath = PACKAGED_MODEL) -> list[Annotation]:
    """The human genes named in a text, with offsets into it, Entrez Gene IDs and symbols.

    The model is read on the first call, and kept.

    >>> [(link.text, link.ids[0], link.details["symbol"]) for link in normalize("MDM2 binds p53.")]
    [('MDM2', 4193, 'MDM2'), ('p53', 7157, 'TP53')]
    """
    sections, position = [], 0
    for section in from_text(text).sections:
        position = text.index(section.text, position)
        sections.append(replace(section, start=position))
        position += len(section.text)
    return list(_link(Path(model).resolve(), [Document("text", tuple(sections))])[0])


def normalize_documents(
    documents: Iterable[Document], model: StrPath = PACKAGED_MODEL, jobs: int | None = 1
) -> Iterator[Document]:
    """Stream documents back in order, with their links as their only annotations.

    A long input is shared among `jobs` processes (None: one per core). The links are the same.
    """
    folder, workers = Path(model), worker_count(jobs)
    remaining = batches(documents)
    first = list(islice(remaining, _BATCHES_WORTH_WORKERS)) if workers > 1 else []
    if len(first) < _BATCHES_WORTH_WORKERS:
        return Normalizer.load(folder)(chain.from_iterable(chain(first, remaining)))
    return _on_workers(chain(first, remaining), folder, workers)


def _on_workers(stream: Iterable[list[Document]], folder: Path, jobs: int) -> Iterator[Document]:
    """Only a few batches are under way at a time, so memory does not grow with the input."""
    pending: deque[tuple[list[Document], Future[list[tuple[Annotation, ...]]]]] = deque()

    def oldest() -> Iterator[Document]:
        batch, links = pending.popleft()
        return map(Document.with_annotations, batch, links.result())

    # Ctrl-C is for the parent to handle.
    deaf = (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(jobs, get_context("spawn"), signal.signal, deaf) as pool:
        for batch in stream:
            pending.append((batch, pool.submit(_link, folder, batch)))
            if len(pending) > 2 * jobs:
                yield from oldest()
        while pending:
            yield from oldest()


def _link(folder: Path, batch: list[Document]) -> list[tuple[Annotation, ...]]:
    return [document.annotations for document in _load(folder)(batch)]


@lru_cache(maxsize=2)
def _load(folder: Path) -> Normalizer:
    return Normalizer.load(folder)
