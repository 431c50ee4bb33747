"""A trained tagger: CRF weights in plain arrays, decoded by our own Viterbi."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from biodata.document import GENE
from gn.names import NameIndex
from gn.spelling import CACHED_WORDS
from gn.storage import read_arrays, write_arrays
from gn.tagger.features import WINDOW, Reader, attributes, by_reader
from gn.tagger.viterbi import decode
from gn.tokens import Tokens

OUTSIDE = "O"
_FORMAT = "genelogic tagger 1"


@dataclass(frozen=True)
class Tagging:
    """The tagger's reading of one document."""

    spans: list[tuple[int, int, str]]
    """First token, token after the last, and type."""
    gene_probability: list[float]
    """For each token, the chance that it is in a gene's name."""
    other_probability: list[float]
    """The chance that it is in a name of another type, such as a family's."""


@dataclass(frozen=True, eq=False)
class Tagger:
    groups: tuple[str, ...]
    labels: tuple[str, ...]
    """`O` comes first; the others are `B-` or `I-` and a type."""
    attributes: tuple[str, ...]
    weights: NDArray[np.float32]
    """By attribute, place in the window and label."""
    transitions: NDArray[np.float64]

    def tag(self, tokens: Tokens, names: NameIndex) -> Tagging:
        best, probabilities = self.decode(tokens, names)
        spans: list[tuple[int, int, str]] = []
        openers = set(tokens.breaks)
        for token in np.flatnonzero(best).tolist():
            place, _, kind = self.labels[best[token]].partition("-")
            if place == "I" and spans and spans[-1][1:] == (token, kind) and token not in openers:
                spans[-1] = (spans[-1][0], token + 1, kind)
            else:
                spans.append((token, token + 1, kind))
        gene = probabilities @ self._is_gene
        return Tagging(spans, gene.tolist(), (1 - probabilities[:, 0] - gene).clip(0).tolist())

    def decode(
        self, tokens: Tokens, names: NameIndex
    ) -> tuple[NDArray[np.integer], NDArray[np.floating]]:
        """Each token's best label, as an index into `labels`, and its marginals."""
        windows = np.zeros((len(tokens.words), len(WINDOW), len(self.labels)), np.float32)
        for read, score in self._scorers.items():
            packed = b"".join(map(score, read(tokens, names)))
            windows += np.frombuffer(packed, np.float32).reshape(windows.shape)
        return decode(windows, np.array(tokens.breaks), self.transitions)

    def save(self, path: Path) -> None:
        write_arrays(
            path,
            _FORMAT,
            groups=self.groups,
            labels=self.labels,
            attributes=self.attributes,
            weights=self.weights,
            transitions=self.transitions,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_arrays(path, _FORMAT))

    @cached_property
    def _is_gene(self) -> NDArray[np.float64]:
        return np.array([label[2:] == GENE for label in self.labels], float)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {attribute: row for row, attribute in enumerate(self.attributes)}

    @cached_property
    def _scorers(self) -> dict[Reader, Callable[[str], bytes]]:
        return {
            read: lru_cache(CACHED_WORDS)(partial(self._score, groups))
            for read, groups in by_reader(self.groups).items()
        }

    def _score(self, groups: Sequence[str], value: str) -> bytes:
        """What one string adds around itself. Bytes, because they join faster than arrays stack."""
        known = self._rows
        rows = [known[a] for group in groups for a in attributes(group, value) if a in known]
        return self.weights[rows].sum(axis=0).tobytes() if rows else self._nothing

    @cached_property
    def _nothing(self) -> bytes:
        return np.zeros(self.weights.shape[1:], np.float32).tobytes()
