title: Adding individual formulas, after Dai et al. (2013)
note: >-
  The published figures were measured on the IGN corpus. These are on the GNormPlus annotations of
  the same abstracts, so they are a guide and not the same measurement.
task: gn
preset: paper

data:
  train: gn-train
  test: gn-test
  tagger: bc2gm-train
  knowledge_base: human # every link cites its articles, so each abstract's own can be removed

tables:
  figure7:
    title: Figure 7, individual sets added with and without Formula 5
    note: >-
      In the paper, each set raises recall and costs precision, and Formula 5 wins part of that
      back. The set human_gene is Formula 5 with the formulas that say whether a mention is a gene.
      The species set bears on links only through Formula 5.
    always: [prior, salience, coreference, transitivity, ppi, cross_section]
    ablation: added
    sets: [individual, match, symbol, abbreviation, species, location, go, tissue, partners,
           publications]
    contrast: human_gene
