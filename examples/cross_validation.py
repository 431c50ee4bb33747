"""Ten-fold cross-validation of the paper's formulas: `python cross_validation.py [CORPUS]`.

Mentions come from the packaged tagger, so give a corpus that it has not learned from: the
default `demo`, or your own PubTator or BioC file.
"""

import sys
from statistics import fmean, stdev

import numpy as np

import gn
from biodata.corpora import load_corpus
from experiments.statistics import assign_folds

FOLDS = 10


def main(corpus: str = "demo") -> None:
    documents = load_corpus(corpus)
    model = gn.Normalizer.load()
    articles = [model.find_mentions(document) for document in documents]

    # The corpus is grounded once; each fold only selects a part of the network.
    formulas = gn.read_formulas(gn.PAPER.formulas)
    network = gn.ground(articles, formulas, model.knowledge, without_own_evidence=True)

    fold_of = assign_folds([document.id for document in documents], FOLDS, seed=0)
    scores = []
    for fold in range(FOLDS):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        weights = network.select(train).learn(gn.PAPER.learner, **gn.PAPER.learner_options)
        linked = network.select(test).infer(weights)
        score = gn.score([documents[i] for i in test], linked, model.knowledge.kb).instance
        print(f"fold {fold + 1:2}  P {score.precision:.3f}  R {score.recall:.3f}  F {score.f:.3f}")
        scores.append(score.f)
    print(f"mean F {fmean(scores):.3f} ± {stdev(scores):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
