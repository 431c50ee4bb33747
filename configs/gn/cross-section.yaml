title: Cross-section formulas, after Dai et al. (2013)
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

protocol:
  folds: 10

tables:
  table4_abstracts:
    title: Table 4, whole abstracts
    rows:
      - name: Intra-section collectives
        sets: &within [prior, human_gene, individual, match, symbol, abbreviation, species, location,
                       go, tissue, partners, publications, salience, coreference, transitivity, ppi]
        published: {gn-test: {P: .778, R: .706, F: .740}}
      - name: With cross-section collectives
        sets: all
        published: {gn-test: {P: .780, R: .709, F: .743}}

  table4_titles:
    title: Table 4, titles
    note: The same links, of which only those in titles are scored.
    measure: title_links
    rows:
      - name: Intra-section collectives
        sets: *within
        published: {gn-test: {P: .823, R: .625, F: .711}}
      - name: With cross-section collectives
        sets: all
        published: {gn-test: {P: .813, R: .661, F: .729}}
