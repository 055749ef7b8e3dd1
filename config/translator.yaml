# A German-English translator. See what it will do, and then run it:
#   clausewise run --configfile THIS_FILE --dry-run
#   clausewise run --configfile THIS_FILE
# The model goes to results/translator/models/translator, for `clausewise translate`.
name: translator
target: translator

languages:
  de:
    bitext:
      train: {english: train.en, other: train.de}  # raw text, line for line, or CoNLL-U
      dev: {english: dev.en, other: dev.de}  # some hundreds of other pairs, to tune on
      # Or one TMX file, OPUS zip or tab-separated file, whose last pairs are tuned on:
      # train: {both: de-en.txt.zip, stop: -1000}
      # dev: {both: de-en.txt.zip, start: -1000}

    # One way to parse raw German, in Universal Dependencies v2:
    parser: {kind: trained, treebanks: [de_gsd-ud-train.conllu]}
    # parser: {kind: model, path: my-parser}
    # parser: {kind: stanza}

  # For raw English, a treebank is downloaded once, and a parser is trained on it. That needs the
  # `train-parser` extra, as `kind: trained` does.
  # en:
  #   parser: {kind: model, path: my-english-parser}  # your own instead
  #   monolingual: [more-english.txt]  # more English text, for better translations
