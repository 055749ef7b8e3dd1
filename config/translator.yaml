# A translator for any pair of languages. See what it will do, and then run it:
#   clausewise run --configfile THIS_FILE --dry-run
#   clausewise run --configfile THIS_FILE
# The model goes to results/translator/models/translator, for `clausewise translate`.
name: translator
target: translator

translators:
  de-en:  # the codes of the source and the target. Further pairs go to models/translators/NAME
    train: {source: train.de, target: train.en}  # raw text, line for line, or CoNLL-U
    # train: {both: de-en.txt.zip}  # instead: one TMX file, OPUS zip or tab-separated file
    # dev: {source: dev.de, target: dev.en}  # to tune on; by default some pairs are held back
    # test: {source: test.de, target: test.en}  # for the targets table_bleu and table_meaning
    # glossary: terms.tsv

# All of this is optional.
# languages:
#   de:
#     # A parser for the source gives a better word order. Training one needs the `train-parser` extra.
#     parser: {kind: trained, treebanks: [de_gsd-ud-train.conllu]}
#     # parser: {kind: model, path: my-parser}
#     # parser: {kind: stanza}
#   en:
#     monolingual: [more-english.txt]  # more text in the target language
