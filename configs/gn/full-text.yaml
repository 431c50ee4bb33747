# For your own annotated articles, as BioC with section types:
#   genelogic run gn/full-text --set data.test=my-articles.xml
title: Full text, after Dai et al. (2013)
note: >-
  The model learns from abstracts, as in the paper. The published figures were measured on the
  paper's own 39 articles, so they are a guide and not the same measurement.
task: gn
preset: paper

data:
  train: gn-train
  test: full-text.xml
  partly_annotated: true # the paper's rule; set it to false if every gene is annotated
  tagger: bc2gm-train
  knowledge_base: human

tables:
  table4_full_text:
    title: Table 4, full text
    rows:
      - name: Intra-section collectives
        sets: &within [prior, human_gene, individual, match, symbol, abbreviation, species, location,
                       go, tissue, partners, publications, salience, coreference, transitivity, ppi]
        published: {test: {P: .858, R: .594, F: .702}}
      - name: With cross-section collectives
        sets: all
        published: {test: {P: .860, R: .603, F: .709}}

  table4_titles:
    title: Table 4, titles of the full texts
    measure: title_links
    rows:
      - name: Intra-section collectives
        sets: *within
        published: {test: {P: .816, R: .491, F: .613}}
      - name: With cross-section collectives
        sets: all
        published: {test: {P: .820, R: .502, F: .623}}

  figure6:
    title: Figure 6, individual, collective and combined models
    note: >-
      In the paper the collective model has the higher precision, the individual one the higher
      recall, and the combined one the highest F.
    always: [prior, human_gene]
    rows:
      - name: Individual
        sets: [individual, match, symbol, abbreviation, species, location, go, tissue, partners,
               publications]
      - {name: Collective, sets: [salience, coreference, transitivity, ppi]}
      - {name: Combined, sets: *within}
