title: The default model on the test sets
task: gn
preset: best
seed: 0

data:
  train: [gn-train, nlmiat, nlm-train, red-train, red-dev]
  test: [gn-test, nlm-test]
  knowledge_base: packaged # with one that cites its articles, each article's own evidence is removed

tables:
  links:
    title: Links to human genes
    rows:
      - {name: The default model, sets: all}
