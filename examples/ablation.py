"""What each formula set adds, on half of a corpus: `python ablation.py [CORPUS]`.

Mentions come from the packaged tagger, so give a corpus that it has not learned from: the
default `demo`, or your own PubTator or BioC file.
"""

import sys

import gn
from biodata.corpora import load_corpus
from experiments.statistics import Metric, paired_bootstrap, precision_recall_f

SETS = ["prior", "match", "symbol", "abbreviation", "species", "publications", "salience", "ppi"]
METRIC = Metric(("P", "R", "F"), precision_recall_f)


def main(corpus: str = "demo") -> None:
    documents = load_corpus(corpus)
    model = gn.Normalizer.load()
    articles = [model.find_mentions(document) for document in documents]
    network = gn.ground(
        articles, gn.read_formulas(SETS), model.knowledge, without_own_evidence=True
    )
    train, test = (network.select(range(half, len(documents), 2)) for half in (0, 1))

    def counts(sets: list[str]) -> list[list[int]]:
        """Right, predicted and gold links in each test document. `only` masks the other sets."""
        weights = train.only(sets).learn(gn.PAPER.learner, **gn.PAPER.learner_options)
        linked = test.only(sets).infer(weights)
        return gn.score(documents[1::2], linked, model.knowledge.kb).instance.counts.tolist()

    whole = counts(SETS)
    print(f"{'all sets':22} F {METRIC(whole)[-1]:.3f}")
    for left_out in SETS[1:]:
        rest = counts([name for name in SETS if name != left_out])
        change = paired_bootstrap(METRIC, rest, whole, resamples=2000, seed=0)
        interval = f"{change.estimate:+.3f} [{change.low:+.3f}, {change.high:+.3f}]"
        print(f"without {left_out:14} F {METRIC(rest)[-1]:.3f}  {interval}")


if __name__ == "__main__":
    main(*sys.argv[1:])
