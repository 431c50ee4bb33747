title: Quick start
note: >-
  The corpus is forty short abstracts that are model-written and model-labelled. It shows the
  workings; its scores say nothing about accuracy on real articles.
task: gn
preset: paper
seed: 0

data:
  train: demo

pipeline:
  reuse: packaged # its tagger and knowledge base; the formulas' weights are learned afresh

learner:
  options: {batches: 8} # enough for so few documents

protocol:
  folds: 10

tables:
  ablation:
    title: Which formulas help
    always: [prior, human_gene]
    against: Random baseline
    rows:
      - {name: No disambiguation (P-oriented), baseline: precision}
      - {name: No disambiguation (R-oriented), baseline: recall}
      - {name: Random baseline, baseline: random}
      - {name: Salience, sets: [salience]}
      - {name: Transitivity, sets: [coreference, transitivity]}
      - {name: Protein-protein interaction, sets: [ppi]}
      - {name: All intra-section collectives, sets: [salience, coreference, transitivity, ppi]}
      - name: All individuals
        sets: [individual, match, symbol, abbreviation, species, location, go, tissue, partners,
               publications]
