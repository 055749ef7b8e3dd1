# The demo: a synthetic German-English corpus with planted truth, which the workflow generates.
# A config that has its own `languages` takes nothing from this file.
name: demo
synthetic: true

languages:
  en:
    roles:
      train: roles/en.train.conllu
      dev: roles/en.dev.conllu
      test: roles/en.test.conllu
      ood: roles/en.ood.conllu
    monolingual: [english/extra.en.conllu]
  de:
    roles:
      train: roles/de.train.conllu
      dev: roles/de.dev.conllu
      test: roles/de.test.conllu
      ood: roles/de.ood.conllu
      derive_frames: true
    bitext:
      train:
        english: bitext/en-de/train.en.conllu
        other: bitext/en-de/train.de.conllu
      dev:
        english: bitext/en-de/dev.en.conllu
        other: bitext/en-de/dev.de.conllu
      test:
        english: bitext/en-de/test.en.conllu
        other: bitext/en-de/test.de.conllu

# Smaller than the defaults, so that the demo is quick.
roles:
  samples: 2
  projection_size: 100
  symmetric_size: 200
  full_size: 2000
  curve_sizes: [50, 400]
  f1_sizes: []
  predicate_pairs: 3000
  annotation: {rounds: 3, batch: 50}

translation:
  search:
    pop_limit: 100
  tuning:
    rounds: 2
    n_best: 30
