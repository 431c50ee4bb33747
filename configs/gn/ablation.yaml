title: Collective gene normalization, after Dai et al. (2013)
note: >-
  The published figures were measured on the IGN corpus. These are on the GNormPlus annotations of
  the same 281 + 262 abstracts, so they are a guide and not the same measurement.
task: gn
preset: paper
seed: 0

data:
  train: gn-train
  test: gn-test
  tagger: bc2gm-train
  knowledge_base: human # every link cites its articles, so each abstract's own can be removed

pipeline:
  mentions: {refine: false} # the paper adds refinement only in its Table 3

protocol:
  folds: 10

tables:
  table2:
    title: Table 2, intra-section collectives
    always: [prior, human_gene]
    against: Random baseline
    rows:
      - name: No disambiguation (P-oriented)
        baseline: precision
        published: {cv: {P: .804, R: .486, F: .606}, gn-test: {P: .807, R: .563, F: .663}}
      - name: No disambiguation (R-oriented)
        baseline: recall
        published: {cv: {P: .647, R: .563, F: .602}, gn-test: {P: .512, R: .733, F: .577}}
      - name: Random baseline
        baseline: random
        published: {cv: {P: .684, R: .516, F: .588}, gn-test: {P: .683, R: .598, F: .638}}
      - name: Salience
        sets: [salience]
        published: {cv: {P: .792, R: .502, F: .615}, gn-test: {P: .795, R: .590, F: .677}}
      - name: Transitivity
        sets: [coreference, transitivity]
        published: {cv: {P: .785, R: .495, F: .607}, gn-test: {P: .786, R: .588, F: .672}}
      - name: Protein-protein interaction
        sets: [ppi]
        published: {cv: {P: .794, R: .511, F: .622}, gn-test: {P: .801, R: .598, F: .685}}
      - name: All intra-section collectives
        sets: &collectives [salience, coreference, transitivity, ppi]
        published: {cv: {P: .791, R: .520, F: .628}, gn-test: {P: .784, R: .610, F: .686}}
      - name: All individuals
        sets: &individuals [individual, match, symbol, abbreviation, species, location, go, tissue,
                            partners, publications]
        published: {cv: {P: .749, R: .543, F: .629}, gn-test: {P: .757, R: .617, F: .680}}

  gains:
    title: What the formulas add to a network that does not disambiguate
    note: Every learned row has the prior and Formula 5. The first row has nothing else.
    always: [prior, human_gene]
    rows:
      - {name: Neither individuals nor collectives, sets: []}
      - {name: Salience, sets: [salience]}
      - {name: Transitivity, sets: [coreference, transitivity]}
      - {name: Protein-protein interaction, sets: [ppi]}
      - {name: All intra-section collectives, sets: *collectives}
      - {name: All individuals, sets: *individuals}
      - name: Individuals and collectives
        sets: [individual, match, symbol, abbreviation, species, location, go, tissue, partners,
               publications, salience, coreference, transitivity, ppi]
