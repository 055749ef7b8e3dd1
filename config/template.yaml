# Run with: clausewise run --configfile THIS_FILE
# docs/configuration.md explains a run, and docs/settings.md lists every setting.
# A misspelt setting is an error.
name: my-corpora  # results go to results/my-corpora/
data_dir: .  # the paths below start here

languages:
  en:
    # A large English corpus with roles. docs/roles.md says where to get one.
    roles:
      train: en_ewt-up-train.conllu
      test: en_ewt-up-test.conllu
    # monolingual: [more-english.txt]  # more English text, for better translations

  de:  # your language's code
    roles:
      train: my-roles.train.conllu  # CoNLL-2009, Universal Propositions, or roles in MISC
      test: my-roles.test.conllu
      # partial: true  # only some of the predicates are labelled; by default this is detected
      # reparse: false  # keep its own trees; by default it is parsed again, like the raw bitext

    bitext:
      train:
        english: train.en.txt  # raw text with a sentence on each line, or CoNLL-U
        other: train.de.txt
        # both: train.tsv  # instead: one file with a tab between the sides, TMX or an OPUS zip
      # `dev` or `test` also trains a translator into English, and `test` scores it.
      # dev: {english: dev.en.txt, other: dev.de.txt}
      # test: {english: test.en.txt, other: test.de.txt}

    # Stanza parses raw text, unless you train Clausewise's own faster parser on a treebank:
    # parser: {kind: trained, treebanks: [de_gsd-ud-train.conllu]}
