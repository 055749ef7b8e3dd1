# The setting of Kozhevnikov and Titov (2013), section 3, on your own copies of its corpora:
# verbal predicates, predicted syntax, and parsers trained on CoNLL-2009 for the bitext.
# Needs the `train-parser` extra. The first 500,000 pairs are ample for 50,000 predicate pairs.
name: paper
data_dir: data
sources:
  conll2009: >-
    It is part of the CoNLL-2009 shared task data, from the Linguistic Data Consortium:
    LDC2012T03 has Czech, German and Spanish, and LDC2012T04 has Chinese and English.
  europarl: It is part of Europarl v6, from https://www.statmt.org/europarl/.
  multiun: It is part of MultiUN, in Moses format, from https://opus.nlpl.eu/.

languages:
  en:
    roles:
      train: conll2009/CoNLL2009-ST-English-train.txt
      ood: conll2009/CoNLL2009-ST-evaluation-English-ood.txt
      train_arguments: 20000
      syntax: predicted
      reparse: false
      predicate_tags: V
    parser: {kind: trained, treebanks: [conll2009/CoNLL2009-ST-English-train.txt]}
  de:
    roles:
      train: conll2009/CoNLL2009-ST-German-train.txt
      ood: conll2009/CoNLL2009-ST-evaluation-German-ood.txt
      train_arguments: 20000
      syntax: predicted
      reparse: false
      predicate_tags: V
      partial: true
      predicates: heuristic
    parser: {kind: trained, treebanks: [conll2009/CoNLL2009-ST-German-train.txt]}
    bitext:
      train:
        english: europarl/europarl-v6.de-en.en
        other: europarl/europarl-v6.de-en.de
        stop: 500000
  es:
    roles:
      train: conll2009/CoNLL2009-ST-Spanish-train.txt
      train_arguments: 20000
      syntax: predicted
      reparse: false
      predicate_tags: v
    parser: {kind: trained, treebanks: [conll2009/CoNLL2009-ST-Spanish-train.txt]}
    bitext:
      train:
        english: europarl/europarl-v6.es-en.en
        other: europarl/europarl-v6.es-en.es
        stop: 500000
  cs:
    roles:
      train: conll2009/CoNLL2009-ST-Czech-train.txt
      ood: conll2009/CoNLL2009-ST-evaluation-Czech-ood.txt
      train_arguments: 20000
      syntax: predicted
      reparse: false
      predicate_tags: V
    parser: {kind: trained, treebanks: [conll2009/CoNLL2009-ST-Czech-train.txt]}
    bitext:
      train:
        english: europarl/europarl-v6.cs-en.en
        other: europarl/europarl-v6.cs-en.cs
        stop: 500000
  zh:
    roles:
      train: conll2009/CoNLL2009-ST-Chinese-train.txt
      train_arguments: 20000
      syntax: predicted
      reparse: false
      predicate_tags: V
    parser: {kind: trained, treebanks: [conll2009/CoNLL2009-ST-Chinese-train.txt]}
    bitext:
      train:
        english: multiun/MultiUN.en-zh.en
        other: multiun/MultiUN.en-zh.zh
        stop: 500000

roles:
  only_fully_aligned: true  # the filter of section 3.1
