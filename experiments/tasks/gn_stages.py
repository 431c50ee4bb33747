"""The slow stages of gene normalization, each cached under what it depends on."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path

import gn
from biodata.document import Document
from biodata.files import checksum
from biodata.kb import KnowledgeBase
from biodata.kb.build import RECIPES, build_recipe
from experiments.cache import Cache, code_checksum
from experiments.progress import Progress
from gn.names import NameIndex

_NAME_CODE = ("gn.names", "gn.spelling", "gn.storage")
_TAGGER_CODE = ("gn.tagger", "gn.tokens", "gn.abbreviations", "gn.lexicon", "biodata.text")


def built_knowledge_base(recipe: str, cache: Cache, progress: Progress) -> KnowledgeBase:
    def build(path: Path) -> None:
        with progress.stage("Building the knowledge base", len(RECIPES[recipe].files)) as advance:
            build_recipe(recipe, lambda *_: advance()).save(path)

    inputs = [recipe, checksum(*RECIPES[recipe].paths()), code_checksum("biodata.kb")]
    return KnowledgeBase.load(cache.file("kb.npz", inputs, build))


class Stages:
    """On one knowledge base, with the evidence of the articles in `pmids` left out."""

    def __init__(
        self, kb: KnowledgeBase, pmids: Collection[int], cache: Cache, progress: Progress
    ) -> None:
        self._kb, self._pmids, self._cache, self._progress = kb, pmids, cache, progress
        own = sorted(set(kb.articles.value.tolist()).intersection(pmids))
        self._name_inputs = [kb.checksum, own, code_checksum(*_NAME_CODE)]
        self._taggers = 0

    def knowledge(self) -> gn.Knowledge:
        def index(path: Path) -> None:
            with self._progress.stage("Indexing gene names"):
                NameIndex.of(self._kb, self._pmids).save(path)

        path = self._cache.file("names.npz", self._name_inputs, index)
        return gn.Knowledge(self._kb, NameIndex.load(path))

    def train_tagger(
        self, documents: Sequence[Document], names: NameIndex, settings: gn.TaggerSettings
    ) -> gn.Tagger:
        def train(path: Path) -> None:
            stage = f"Training tagger {self._taggers} on {len(documents):,} texts"
            with self._progress.stage(stage):
                gn.train_tagger(documents, names, settings).save(path)

        self._taggers += 1
        text = hashlib.sha256(repr(documents).encode()).hexdigest()
        inputs = [text, asdict(settings), self._name_inputs, code_checksum(*_TAGGER_CODE)]
        return gn.Tagger.load(self._cache.file("tagger.npz", inputs, train))
