# Rebuilds the packaged model: copy the run folder's model/, less kb.npz, over gn/model/.
title: Training the default model
task: gn
preset: best
seed: 0

data:
  train: [gn-train, nlmiat, nlm-train, red-train, red-dev]
  held_out: [gn-test, nlm-test]
  knowledge_base: packaged

save_model: true
