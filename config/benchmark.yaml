# The corpora behind the figures in the docs. docs/data.md credits them.
# The paper's tables and the translation tables use parsed corpora, and need only the base install.
# `table_f1` and the report train three parsers, which needs the `train-parser` extra.
name: benchmark
data_dir: ../shared/data
sources:
  "": The benchmark corpora are not shipped; docs/data.md lists them. Set `data_dir` to their folder.

languages:
  en:
    roles:
      train: roles/en.train.conllu.xz
      dev: roles/en.dev.conllu.xz
      test: roles/en.test.conllu.xz
      ood: roles/en.ood.conllu.xz
      reparse: false  # its trees are like those of the parsed bitexts
    parser: {kind: trained, treebanks: [treebanks/en.train.conllu.xz]}
    monolingual: [english/europarl.en.conllu.xz]
  de:
    roles:
      train: roles/de.train.conllu.xz
      dev: roles/de.dev.conllu.xz
      test: roles/de.test.conllu.xz
    bitext:
      train:
        english: bitext/en-de/train.en.conllu.xz
        other: bitext/en-de/train.de.conllu.xz
      dev:
        english: bitext/en-de/dev.en.conllu.xz
        other: bitext/en-de/dev.de.conllu.xz
        reference: bitext/en-de/dev.en.txt.xz
      test:
        english: bitext/en-de/test.en.conllu.xz
        other: bitext/en-de/test.de.conllu.xz
        reference: bitext/en-de/test.en.txt.xz
  es:
    roles:
      train: roles/es.train.conllu.xz
      dev: roles/es.dev.conllu.xz
      test: roles/es.test.conllu.xz
      ood: roles/es.ood.conllu.xz
    bitext:
      train:
        english: bitext/en-es/train.en.conllu.xz
        other: bitext/en-es/train.es.conllu.xz
  cs:
    roles:
      train: roles/cs.train.conllu.xz
      dev: roles/cs.dev.conllu.xz
      test: roles/cs.test.conllu.xz
      ood: roles/cs.ood.conllu.xz
    bitext:
      train:
        english: bitext/en-cs/train.en.conllu.xz
        other: bitext/en-cs/train.cs.conllu.xz
  zh:
    roles:
      train: roles/zh.train.conllu.xz
      dev: roles/zh.dev.conllu.xz
      test: roles/zh.test.conllu.xz
    bitext:
      train:
        english: bitext/en-zh/train.en.conllu.xz
        other: bitext/en-zh/train.zh.conllu.xz
  fi:
    roles:
      train: roles/fi.train.conllu.xz
      dev: roles/fi.dev.conllu.xz
      test: roles/fi.test.conllu.xz
      paper_tables: false
      source_scheme: true
    parser: {kind: trained, treebanks: [treebanks/fi.train.conllu.xz]}
    bitext:
      train:
        english: bitext/en-fi/train.en.txt.xz
        other: bitext/en-fi/train.fi.txt.xz
      dev:
        english: bitext/en-fi/dev.en.txt.xz
        other: bitext/en-fi/dev.fi.txt.xz
      test:
        english: bitext/en-fi/test.en.txt.xz
        other: bitext/en-fi/test.fi.txt.xz
  lv:
    roles:
      train: roles/lv.train.conllu.xz
      dev: roles/lv.dev.conllu.xz
      test: roles/lv.test.conllu.xz
      paper_tables: false
      derive_frames: true
    parser: {kind: trained, treebanks: [treebanks/lv.train.conllu.xz]}
    bitext:
      train:
        english: bitext/en-lv/train.en.txt.xz
        other: bitext/en-lv/train.lv.txt.xz
  # English with all its predicates, and gold spans. Its split is not that of `en`.
  en-all:
    roles:
      train: roles/en-all/en.train.spans.jsonl.xz
      dev: roles/en-all/en.dev.spans.jsonl.xz
      test: roles/en-all/en.test.spans.jsonl.xz
    parser: {kind: shared, name: en}
  # Only for translation. The trees of `es` come from a parser that we do not have.
  es-raw:
    parser: {kind: trained, treebanks: [treebanks/es.train.conllu.xz]}
  tr:
    parser: {kind: trained, treebanks: [treebanks/tr.train.conllu.xz]}

# All but the first are built on request, by `table_pairs` and `table_pairs_meaning`.
translators:
  de-en: {}
  tr-en:
    on_request: true
    monolingual: false
    train:
      source: bitext/en-tr/train.tr.txt.xz
      target: bitext/en-tr/train.en.txt.xz
    dev:
      source: bitext/en-tr/dev.tr.txt.xz
      target: bitext/en-tr/dev.en.txt.xz
    test:
      source: bitext/en-tr/test.tr.txt.xz
      target: bitext/en-tr/test.en.txt.xz
  fi-en:
    on_request: true
    monolingual: false
  es-en:
    languages: [es-raw, en]
    on_request: true
    monolingual: false
    train:
      source: bitext/en-es/train.es.txt.xz
      target: bitext/en-es/train.en.txt.xz
    dev:
      source: bitext/en-es/dev.es.txt.xz
      target: bitext/en-es/dev.en.txt.xz
    test:
      source: bitext/en-es/test.es.txt.xz
      target: bitext/en-es/test.en.txt.xz
  en-de:
    on_request: true
    monolingual: false
    train:
      source: bitext/en-de/train.en.conllu.xz
      target: bitext/en-de/train.de.txt.xz
    dev:
      source: bitext/en-de/dev.en.conllu.xz
      target: bitext/en-de/dev.de.txt.xz
    test:
      source: bitext/en-de/test.en.conllu.xz
      target: bitext/en-de/test.de.txt.xz
  de-en-6000:
    languages: [de, en]
    systems: [phrase, restructured, aep, aep-first-best, aep-lattice, best]
    on_request: true
    monolingual: false
    train:
      source: bitext/en-de/train.de.conllu.xz
      target: bitext/en-de/train.en.conllu.xz
      stop: 6000
    dev:
      source: bitext/en-de/dev.de.conllu.xz
      target: bitext/en-de/dev.en.conllu.xz
    test:
      source: bitext/en-de/test.de.conllu.xz
      target: bitext/en-de/test.en.conllu.xz
      reference: bitext/en-de/test.en.txt.xz

# Built on request, with `--config 'best={encoder: {enabled: true}}'` and the `encoder` extra.
best:
  encoder:
    samples: 2
    out_of_domain: false
    sizes:
      de: []
      es: [600, all]
      cs: [600, all]
      zh: []
      fi: [0, 50, 600, all]
      lv: [600]
      en-all: [all]

evaluation:
  outside:
    moses: peers/moses.test.txt

report:
  data_notes:
    - >-
      All trees are automatic. The English, Spanish and Czech roles come from PropBank, AnCora and
      PDT-C, not from CoNLL-2009. The German and Chinese roles were projected automatically from
      English, so they are noisy and their mapping is close to the identity.
    - >-
      Finnish has the English role scheme, and Latvian has FrameNet's. English (en-all) has all of
      PropBank's predicates, copulas, nouns and adjectives among them, and no bitext. This run
      trained the parsers of those three, without the sentences of their dev and test sets.
