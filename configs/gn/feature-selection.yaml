title: Sequential forward selection of the tagger's features, after Dai et al. (2013)
note: >-
  The paper found orthographic, context and part-of-speech features the most effective, and gives no
  figures. The sample is small so that the search takes minutes; gn/tagger learns from everything.
task: tagger

data:
  train: bc2gm-train

tagger:
  features: [word, orthographic, context, part_of_speech, affixes, compound, lexicon, ngrams]
  iterations: 40

protocol:
  sample: 4000
  hold_out: 0.4

tables:
  selection:
    title: Feature groups, in the order chosen
    ablation: forward
