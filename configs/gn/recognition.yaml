title: Recognition with and without refinement, after Dai et al. (2013)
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

tables:
  table1:
    title: Table 1, recognition of human gene mentions
    note: >-
      The published F of 65.1 does not follow from its own P and R, which give 73.5; the published
      gain is then 4.1 points, not 12.5. The last four rows are not in the paper: they keep only the
      mentions that have a candidate, or that the whole model links.
    measure: mentions
    rows:
      - name: Original
        baseline: tagged
        variant: unrefined
        published: {gn-test: {P: .662, R: .827, F: .651}}
      - name: With refinement
        baseline: tagged
        published: {gn-test: {P: .673, R: .918, F: .776}}
      - {name: Mapped, baseline: recall, variant: unrefined}
      - {name: "Mapped, with refinement", baseline: recall, against: Mapped}
      - {name: Linked, sets: all, variant: unrefined}
      - {name: "Linked, with refinement", sets: all, against: Linked}
