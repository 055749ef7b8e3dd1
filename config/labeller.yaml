# A role labeller for your language. See what it will do, and then run it:
#   clausewise run --configfile THIS_FILE --dry-run
#   clausewise run --configfile THIS_FILE
# The model goes to results/labeller/models/roles/fi, for `clausewise roles label`.
name: labeller
target: labeller

languages:
  fi:  # your language's code
    roles:
      train: my-roles.conllu  # or several files: [first.conllu, second.conllu]

    bitext:
      train: {both: en-fi.tmx}  # TMX, an OPUS zip, or English, a tab and your language on each line
      # train: {english: text.en, other: text.fi}  # or two files, line for line

    # One way to parse your language:
    parser: {kind: trained, treebanks: [fi_tdt-ud-train.conllu]}
    # parser: {kind: model, path: my-parser}
    # parser: {kind: spacy, name: fi_core_news_md}
    # parser: {kind: stanza}

  # English PropBank is downloaded once, and an English parser is trained on it. That needs the
  # `train-parser` extra, as `kind: trained` does. Either can be your own instead:
  # en:
  #   roles: {train: my-english-roles.conllu}
  #   parser: {kind: spacy, name: en_core_web_sm}
