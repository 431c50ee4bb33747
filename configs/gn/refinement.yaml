title: Normalization with refinement, after Dai et al. (2013)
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

variants:
  unrefined: {mentions: {refine: false}}

peers:
  GNormPlus: {gn-test: corpora/peers/bc2gn-test/gnormplus.realigned.tsv}

tables:
  table3:
    title: Table 3, refinement with individuals, collectives and both
    note: >-
      GNormPlus stands in for the paper's two peers, Moara (F 55.0) and GenNorm (F 63.9). The
      published figures for both kinds without refinement follow from the table's differences.
    always: [prior, human_gene]
    against: Individuals
    rows:
      - name: Individuals
        variant: unrefined
        sets: &individuals [individual, match, symbol, abbreviation, species, location, go, tissue,
                            partners, publications]
        published: {gn-test: {P: .757, R: .617, F: .680}}
      - name: Individuals, refined
        sets: *individuals
        published: {gn-test: {P: .720, R: .704, F: .712}}
      - name: Collectives
        variant: unrefined
        sets: &collectives [salience, coreference, transitivity, ppi]
        published: {gn-test: {P: .784, R: .610, F: .686}}
      - name: Collectives, refined
        sets: *collectives
        against: Collectives
        published: {gn-test: {P: .774, R: .689, F: .729}}
      - name: Both
        variant: unrefined
        sets: &both [individual, match, symbol, abbreviation, species, location, go, tissue,
                     partners, publications, salience, coreference, transitivity, ppi]
        published: {gn-test: {P: .779, R: .653, F: .710}}
      - name: Both, refined
        sets: *both
        against: Both
        published: {gn-test: {P: .778, R: .707, F: .741}}
      - {name: GNormPlus, baseline: GNormPlus, against: "Both, refined"}

  collectives:
    title: What the collectives add to the individuals, with refinement
    note: The published gain is 2.9 points.
    always: [prior, human_gene]
    rows:
      - {name: Individuals, sets: *individuals}
      - {name: Both, sets: *both}
