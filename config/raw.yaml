# The benchmark's Spanish from raw text: the workflow trains both parsers, and parses the bitext
# and the role corpora with them. Needs the `train-parser` extra.
name: raw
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
      reparse: true
    parser:
      kind: trained
      treebanks: [treebanks/en.train.conllu.xz]
  es:
    roles:
      train: roles/es.train.conllu.xz
      dev: roles/es.dev.conllu.xz
      test: roles/es.test.conllu.xz
      ood: roles/es.ood.conllu.xz
      reparse: true
    parser:
      kind: trained
      treebanks: [treebanks/es.train.conllu.xz]
    bitext:
      train:
        english: bitext/en-es/train.en.txt.xz
        other: bitext/en-es/train.es.txt.xz
