title: Interaction pairs, after Dai et al. (2013)
note: >-
  The published figures were measured on 377 pairs from IntAct. These are on the gene relations of
  BioRED, of any type, and on the protein interactions of BioCreative VI, so they are a guide and not
  the same measurement.
task: gn
preset: paper

data:
  train: gn-train
  test: [red-train, red-dev, pm-train, pm-test] # the paper's model learns from none of them
  tagger: bc2gm-train
  knowledge_base: human # every link cites its articles, so each abstract's own can be removed

variants:
  pooled: {pooled: true}

tables:
  table5:
    title: Table 5, pairs linked in one sentence
    note: >-
      Nothing judges whether a sentence states a relation, so precision is low for every row.
    measure: pairs
    rows: &systems
      - name: Instance-level links
        sets: all
        published: {test: {P: .816, R: .483, F: .607}}
      - name: Those links, pooled per document
        sets: all
        variant: pooled
        published: {test: {P: .341, R: .796, F: .477}}
      - name: Document-level maximum entropy
        baseline: maximum_entropy
        published: {test: {P: .335, R: .759, F: .465}}

  table5_stated:
    title: Table 5, with the interacting mentions given
    note: >-
      This is nearer to the paper's setting. BioCreative VI marks only some mentions, so it keeps
      fewer pairs here.
    measure: stated_pairs
    rows: *systems
