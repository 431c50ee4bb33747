title: Who advises whom in UW-CSE, leaving one research area out
note: >-
  The 66 formulas and five databases of Richardson and Domingos (2006). Every predicate but
  advisedBy is evidence.
task: mln
seed: 0

model: mln/uw-cse/uw.mln
predict: advisedBy

data:
  train:
    ai: [mln/uw-cse/ai-evidence.db, mln/uw-cse/ai-truth.db]
    graphics: [mln/uw-cse/graphics-evidence.db, mln/uw-cse/graphics-truth.db]
    language: [mln/uw-cse/language-evidence.db, mln/uw-cse/language-truth.db]
    systems: [mln/uw-cse/systems-evidence.db, mln/uw-cse/systems-truth.db]
    theory: [mln/uw-cse/theory-evidence.db, mln/uw-cse/theory-truth.db]

learner: likelihood

protocol:
  folds: 5 # one area in each

tables:
  areas:
    title: Held-out areas
    rows:
      - {name: The prior alone, sets: []}
      - {name: All formulas, sets: [uw]}
