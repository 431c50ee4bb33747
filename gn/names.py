"""The names of genes, indexed for exact, variant and partial matching."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from biodata.document import HUMAN
from biodata.kb import NAME_KINDS, KnowledgeBase
from gn.lexicon import PrefixTree
from gn.spelling import CACHED_WORDS, fold, loose_key, shape, terms
from gn.storage import read_arrays, write_arrays

_FORMAT = "genelogic name index 1"
_INDEXES = ("folded", "loose", "by_term")
_LEAST_SIMILARITY = 0.5
_NOT_A_GENE = "biological-region"
_CODING = "protein-coding"


class Name(NamedTuple):
    gene: int
    text: str
    kind: str


@dataclass(frozen=True, eq=False)
class Postings:
    """Rows of the name table under each key. The keys are sorted, so loading builds nothing."""

    keys: tuple[str, ...]
    sizes: NDArray[np.int32]
    rows: NDArray[np.int32]

    @classmethod
    def of(cls, keys_by_row: Iterable[Iterable[str]]) -> Self:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, keys in enumerate(keys_by_row):
            for key in filter(None, keys):
                rows[key].append(row)
        ordered = tuple(sorted(rows))
        return cls(
            ordered,
            np.array([len(rows[key]) for key in ordered], np.int32),
            np.array([row for key in ordered for row in rows[key]], np.int32),
        )

    def __getitem__(self, key: str) -> NDArray[np.int32]:
        place = bisect_left(self.keys, key)
        if self.keys[place : place + 1] != (key,):
            return self.rows[:0]
        return self.rows[self._bounds[place] : self._bounds[place + 1]]

    @cached_property
    def _bounds(self) -> NDArray[np.int64]:
        return np.concatenate([[0], self.sizes.cumsum()])


@dataclass(frozen=True, eq=False)
class NameIndex:
    """A table of names, one row for each spelling of each gene, and three indexes into it."""

    texts: tuple[str, ...]
    genes: NDArray[np.int32]
    kinds: NDArray[np.int8]
    fame: NDArray[np.int8]
    """The number of binary digits in the count of publications on the row's gene."""
    folded: Postings
    loose: Postings
    by_term: Postings

    @classmethod
    def of(cls, kb: KnowledgeBase, without: Collection[int] = ()) -> Self:
        """Index the human genes that code for a protein or have been written about.

        Articles whose PMIDs are in `without` do not count as publications.
        """
        own = kb.articles.key[np.isin(kb.articles.value, list(without))]
        counts = kb.genes.publications - np.bincount(kb.genes.id.searchsorted(own), None, len(kb))
        rows = kb.genes.id.searchsorted(kb.names.gene)
        kinds = np.array([NAME_KINDS.index(kind) for kind in kb.names.kind], np.int8)
        types = np.array(kb.genes.type)
        is_studied = (counts > 0) & (types != _NOT_A_GENE)
        worth_naming = (kb.genes.taxon == HUMAN) & (is_studied | (types == _CODING))
        order = np.lexsort((kinds, kb.names.gene))
        order = order[worth_naming[rows[order]]]
        texts = tuple(kb.names.text[row] for row in order.tolist())
        return cls(
            texts,
            kb.names.gene[order],
            kinds[order],
            np.frexp(counts[rows[order]])[1].astype(np.int8),
            Postings.of([fold(text)] for text in texts),
            Postings.of([loose_key(text)] for text in texts),
            Postings.of(set(terms(text)) if " " in text else () for text in texts),
        )

    def save(self, path: Path) -> None:
        columns: dict[str, Any] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name in _INDEXES:
                columns |= {f"{field.name}.{f.name}": getattr(value, f.name) for f in fields(value)}
            else:
                columns[field.name] = value
        write_arrays(path, _FORMAT, **columns)

    @classmethod
    def load(cls, path: Path) -> Self:
        columns = read_arrays(path, _FORMAT)
        for index in _INDEXES:
            columns[index] = Postings(*(columns.pop(f"{index}.{f.name}") for f in fields(Postings)))
        return cls(**columns)

    @cached_property
    def tree(self) -> PrefixTree:
        return PrefixTree(self.folded.keys)

    def name(self, row: int) -> Name:
        return Name(int(self.genes[row]), self.texts[row], NAME_KINDS[self.kinds[row]])

    def genes_named(self, text: str) -> set[int]:
        """The genes that have this name, or an orthographic variant of it."""
        rows = np.concatenate([self.folded[fold(text)], self.loose[loose_key(text)]])
        return set(self.genes[rows].tolist())

    @cached_property
    def traits(self) -> Callable[[str], str]:
        """How a stretch of text resembles the best-known gene of that name, for the tagger."""
        return lru_cache(CACHED_WORDS)(self._traits)

    def _traits(self, text: str) -> str:
        row = max(self.folded[fold(text)].tolist(), key=self.fame.__getitem__, default=None)
        if row is None:
            return ""
        known = self.name(row)
        form = "phrase" if " " in known.text else f"{shape(text.split()[0])[:3]}{min(len(text), 5)}"
        return f"{known.kind}/{text == known.text} {form} {self.fame[row] // 2}"

    def similar(self, text: str, limit: int) -> list[tuple[int, float]]:
        """The rows of the nearest names of several words, by the cosine of their weighted terms."""
        postings = [self.by_term[term] for term in sorted(set(terms(text)))]
        if not postings:
            return []
        sizes = np.array([len(rows) for rows in postings])
        squares = self.rarity(sizes) ** 2
        # A name that has none of the rarer terms cannot reach the least similarity.
        order = np.argsort(squares, kind="stable")
        needed = order[squares[order].cumsum() >= _LEAST_SIMILARITY**2 * squares.sum()]
        rows = np.sort(np.concatenate([postings[term] for term in needed]))
        rows = rows[np.diff(rows, prepend=-1) > 0]
        shared = np.zeros(len(rows))
        for listed, square in zip(postings, squares, strict=True):
            if len(listed):
                shared += square * (listed.take(listed.searchsorted(rows), mode="clip") == rows)
        cosines = (shared / self._lengths[rows] / np.sqrt(squares.sum())).round(6)
        best = np.argsort(-cosines, kind="stable")[:limit]
        best = best[cosines[best] >= _LEAST_SIMILARITY]
        return list(zip(rows[best].tolist(), cosines[best].tolist(), strict=True))

    def rarity(self, names_with_term: Any) -> Any:
        """Inverse document frequency, for one count or an array of them."""
        return np.log1p(len(self.texts) / (names_with_term + 10))

    @cached_property
    def _lengths(self) -> NDArray[np.float64]:
        squares = np.repeat(self.rarity(self.by_term.sizes) ** 2, self.by_term.sizes)
        return np.sqrt(np.bincount(self.by_term.rows, squares, len(self.texts)))
