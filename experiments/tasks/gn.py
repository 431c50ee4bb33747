"""`task: gn`: gene normalization, scored by instance-level F on human genes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

import gn
from biodata.corpora import corpus_checksum, load_corpus, merge_corpora
from biodata.document import Document
from biodata.errors import InputError, unknown
from biodata.files import checksum
from biodata.formats import write_documents
from biodata.kb import KnowledgeBase
from biodata.kb.build import RECIPES
from experiments.cache import Cache
from experiments.progress import Progress
from experiments.statistics import Metric, precision_recall_f
from experiments.task import Data, Evaluator, Outcome, System, Task, Units
from experiments.tasks.gn_config import PACKAGED, GnConfig
from experiments.tasks.gn_stages import Stages, built_knowledge_base
from experiments.yaml_file import YamlFile
from gn.formula_sets import formula_files
from gn.network import make_learner
from gn.tokens import Tokens

_EVIDENCE = {"go": "GO links", "interactions": "interactions", "articles": "publication counts"}


class GeneNormalization(Task):
    config: GnConfig
    config_type = GnConfig
    metric = Metric(
        ("P", "R", "F"),
        precision_recall_f,
        "Precision, recall and F of links to human genes: a (span, ID) pair is right if a gold "
        "mention with that ID overlaps it.",
    )
    baselines = tuple(gn.BASELINES)

    def __init__(self, file: YamlFile) -> None:
        super().__init__(file)
        formulas, learner = self.config.formulas, self.config.learner
        for index in range(len(formulas)):
            with file.blame("formulas", index):
                self.files = formula_files(formulas[: index + 1])
        self.sets = [path.stem for path in self.files[1:]]
        self.formulas = gn.read_formulas(formulas)
        with file.blame("pipeline"):
            self.settings = self.config.settings()
        with file.blame("learner"):
            make_learner(learner.name, **learner.options)
        options = {"seed": self.config.seed, **learner.options}
        self.settings = replace(self.settings, learner_options=options)

    def load(self, cache: Cache, progress: Progress) -> Data:
        self.checksums = {f"formulas/{path.name}": checksum(path) for path in self.files}
        tests = self._corpora("test")
        unseen = merge_corpora([*tests.values(), *self._corpora("held_out").values()])
        unseen_ids = {document.id for document in unseen}
        train = merge_corpora(self._corpora("train").values(), without=unseen_ids)
        self.for_tagger = merge_corpora(self._corpora("tagger").values(), without=unseen_ids)
        if not self.config.data.tagger and not self.config.pipeline.reuse:
            self.for_tagger = train
        if not any(gene.ids for document in train for gene in document.genes):
            cause = "no training document outside the test data has a gene with an ID"
            raise self.file.error(("data", "train"), cause)
        self.documents, units = list(train), {}
        for name, documents in tests.items():
            units[name] = len(self.documents) + np.arange(len(documents))
            self.documents += documents
        self.pmids = {d.pmid for d in (*self.documents, *self.for_tagger, *unseen) if d.pmid}
        self._load_knowledge_base(cache, progress)
        self.checksums["knowledge base"] = self.kb.checksum
        names = [document.id for document in self.documents]
        return Data(names, np.arange(len(train)), units, self.checksums, list(self._caveats()))

    def _corpora(self, key: str) -> dict[str, list[Document]]:
        corpora = {}
        for index, source in enumerate(getattr(self.config.data, key)):
            name = Path(source).name.partition(".")[0] if key == "test" else source
            with self.file.blame("data", key, index):
                if name in corpora or name == "cv":
                    raise InputError(f"a second column of results would be named {name!r}")
                corpora[name] = load_corpus(source)
                if not any(document.genes for document in corpora[name]) and key != "held_out":
                    raise InputError(f"{source} has no gene annotations")
            self.checksums[source] = corpus_checksum(source)
        return corpora

    def _load_knowledge_base(self, cache: Cache, progress: Progress) -> None:
        name, reuse = self.config.data.knowledge_base, self.config.pipeline.reuse
        self.reused = None
        with self.file.blame(*(("pipeline", "reuse") if reuse else ("data", "knowledge_base"))):
            if reuse:
                folder = gn.PACKAGED_MODEL if reuse == PACKAGED else Path(reuse)
                self.reused = gn.Normalizer.load(folder)
                self.kb = self.reused.knowledge.kb
                self.settings = replace(self.settings, tagger=self.reused.settings.tagger)
                self.checksums["reused model"] = checksum(*sorted(folder.glob("*.*")))
            elif name in RECIPES:
                self.kb = built_knowledge_base(name, cache, progress)
            elif name == PACKAGED:
                self.kb = KnowledgeBase.load()
            elif Path(name).suffix or Path(name).exists():
                self.kb = KnowledgeBase.load(name)
            else:
                raise InputError(unknown("knowledge base", name, [PACKAGED, *RECIPES]))

    def _caveats(self) -> Iterator[str]:
        if not self.pmids:
            return
        uncited = [name for table, name in _EVIDENCE.items() if table not in self.kb.about["cited"]]
        if uncited:
            yield (
                f"This knowledge base has no PMIDs for its {', '.join(uncited)}. What was curated "
                "from a scored article may remain in them, so the scores may be inflated."
            )
        if self.reused:
            yield "The tagger is reused: scores are inflated on any article that it learned from."

    def prepare(self, systems: Sequence[System], cache: Cache, progress: Progress) -> Evaluator:
        stages = Stages(self.kb, self.pmids, cache, progress)
        if self.reused:
            self.knowledge, self.tagger = self.reused.knowledge, self.reused.tagger
        else:
            self.knowledge = stages.knowledge()
            self.tagger = stages.train_tagger(
                self.for_tagger, self.knowledge.names, self.settings.tagger
            )
        with progress.stage(f"Finding mentions in {len(self.documents):,} documents"):
            articles = gn.unseen_mentions(
                self.documents,
                self.tagger,
                self.for_tagger,
                self.knowledge,
                self.settings,
                stages.train_tagger,
            )
        with progress.stage("Grounding"):
            networks = self._ground(articles, [s for s in systems if not s.baseline])
        # Used tokens remember the lexicons that searched them, which workers have no need of.
        articles = [replace(each, tokens=Tokens.of(each.document)) for each in articles]
        networks = {key: replace(network, articles=articles) for key, network in networks.items()}
        return _Linker(articles, networks, self.settings, self.kb)

    def _ground(
        self, articles: Sequence[gn.Article], systems: Sequence[System]
    ) -> dict[System, gn.ArticleNetwork]:
        """A soft set is switched off by a mask. Hard formulas decide which atoms exist, so
        systems share a grounding only if they have the same ones."""
        hard = {rule.group for rule in self.formulas.rules if rule.hard}
        networks: dict[System, gn.ArticleNetwork] = {}
        for kept in dict.fromkeys(frozenset(hard & set(system.sets)) for system in systems):
            alike = [system for system in systems if hard & set(system.sets) == kept]
            used = {name for system in alike for name in system.sets}
            sources = zip(self.config.formulas, self.sets, strict=True)
            formulas = gn.read_formulas(source for source, name in sources if name in used)
            network = gn.ground(articles, formulas, self.knowledge, without_own_evidence=True)
            networks |= {system: network.only(system.sets) for system in alike}
        return networks

    def save_predictions(self, stem: Path, units: Units, predictions: Sequence[Any]) -> None:
        with stem.with_suffix(".pubtator").open("w", encoding="utf-8") as file:
            write_documents(predictions, file)

    def save_weights(self, stem: Path, weights: gn.Weights) -> None:
        weights.save(stem.with_suffix(".json"))

    @property
    def saves_model(self) -> bool:
        return self.config.save_model

    def save_model(self, folder: Path, weights: gn.Weights) -> None:
        gn.Normalizer(self.settings, self.knowledge, self.tagger, tuple(self.files), weights).save(
            folder
        )


@dataclass(frozen=True, eq=False)
class _Linker(Evaluator):
    articles: Sequence[gn.Article]
    networks: Mapping[System, gn.ArticleNetwork]
    settings: gn.Settings
    kb: KnowledgeBase

    def evaluate(self, system: System, train: Units, test: Units, seed: int) -> Outcome:
        articles, weights = [self.articles[unit] for unit in test], None
        if system.baseline:
            linked = gn.baseline(system.baseline, articles, self.kb, seed)
        else:
            seen, unseen = map(self.networks[system].select, (train, test))
            learned = seen.learn(
                self.settings.learner, **{"jobs": 1, **self.settings.learner_options}
            )
            weights = gn.Weights.of(seen.network, learned)
            linked = unseen.infer(weights.vector(unseen.network)) if articles else []
        # One at a time, since two test sets may hold the same article.
        counts = [
            gn.score([article.document], [document], self.kb).instance.counts[0]
            for article, document in zip(articles, linked, strict=True)
        ]
        return Outcome(counts, linked, weights)
