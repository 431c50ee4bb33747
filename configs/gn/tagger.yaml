title: Gene mention recognition on BioCreative II
note: >-
  The features and the penalties were chosen on a fifth of the training sentences, held out from the
  rest. The published figure is that of the best single conditional random field.
task: tagger

data:
  train: bc2gm-train
  test: bc2gm-test

tagger:
  features: [word, orthographic, affixes, context, compound, lexicon, abbreviation, ngrams,
             word_pairs, chunk, name_terms, context_affixes, part_of_speech]
  l1: 0.05
  l2: 0.5

tables:
  bc2gm:
    title: Gene mentions, with the alternative spans
    rows:
      - {name: All feature groups, sets: all, published: {bc2gm-test: {F: .871}}}
