# Full public corpora, downloaded once into `data_dir`. Needs the `train-parser` extra.
# This config has not yet been run at full size. docs/data.md has the licences.
name: open
data_dir: downloads

languages:
  en:
    roles:
      train: en_ewt-up-train.conllu
      dev: en_ewt-up-dev.conllu
      test: en_ewt-up-test.conllu
      predicate_tags: VERB|AUX
      reparse: true
    parser: {kind: trained, treebanks: [en_ewt-ud-train.conllu]}
  de:
    roles:
      train: de-up-train.conllu
      dev: de-up-dev.conllu
      test: de-up-test.conllu
      reparse: true
    parser: {kind: trained, treebanks: [de_gsd-ud-train.conllu]}
    bitext:
      train:
        english: europarl/training/europarl-v7.de-en.en
        other: europarl/training/europarl-v7.de-en.de
        stop: -2000
      dev:
        english: europarl/training/europarl-v7.de-en.en
        other: europarl/training/europarl-v7.de-en.de
        start: -2000
      test:
        english: wmt08/test/test2008-src.en.sgm
        other: wmt08/test/test2008-src.de.sgm
  es:
    roles:
      train: es_ancora-ud-train.conllu
      dev: es_ancora-ud-dev.conllu
      test: es_ancora-ud-test.conllu
      reparse: true
    parser: {kind: trained, treebanks: [es_ancora-ud-train.conllu]}
    bitext:
      train:
        english: europarl/training/europarl-v7.es-en.en
        other: europarl/training/europarl-v7.es-en.es
        stop: 500000  # ample for 50,000 predicate pairs
  cs:
    roles:
      # One source each, all with functors. The published dev and test files mix every source.
      train: cs_pdtc-ud-train-lt.conllu
      dev: cs_pdtc-ud-train-ct.conllu
      test: cs_pdtc-ud-train-mt.conllu
      ood: cs_pdtc-ud-train-ft.conllu
      reparse: true
    parser: {kind: trained, treebanks: [cs_pdtc-ud-train-lt.conllu]}
    bitext:
      train:
        english: europarl/training/europarl-v7.cs-en.en
        other: europarl/training/europarl-v7.cs-en.cs
        stop: 500000
  zh:
    roles:
      train: zh-up-train.conllu
      dev: zh-up-dev.conllu
      test: zh-up-test.conllu
      words_from_lemmas: true  # the forms are traditional; the parser and the bitext are simplified
      reparse: true
    parser: {kind: trained, treebanks: [zh_gsdsimp-ud-train.conllu]}
    bitext:
      train: {both: news-commentary-v15.en-zh.tsv.gz}

report:
  data_notes:
    - All trees are automatic. The German and Chinese roles were projected automatically from English.

downloads:
  europarl:
    url: http://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
    checksum: sha256:0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7
    members:
      - training/europarl-v7.de-en.de
      - training/europarl-v7.de-en.en
      - training/europarl-v7.es-en.es
      - training/europarl-v7.es-en.en
      - training/europarl-v7.cs-en.cs
      - training/europarl-v7.cs-en.en
  wmt08:
    url: https://statmt.org/wmt08/test.tgz
    checksum: md5:0582e4e894a3342044059c894e1aea3d
    members: [test/test2008-src.de.sgm, test/test2008-src.en.sgm]
  news-commentary-v15.en-zh.tsv.gz:
    url: https://data.statmt.org/news-commentary/v15/training/news-commentary-v15.en-zh.tsv.gz
  en_ewt-up-train.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT/en_ewt-up-train.conllu
    checksum: sha256:7be88e3ba470f65277582f05fa596805dd095a23477142a75db7f0f5190d5355
    megabytes: 16
    licence: CDLA-Sharing-1.0
  en_ewt-up-dev.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT/en_ewt-up-dev.conllu
    checksum: sha256:70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a
    licence: CDLA-Sharing-1.0
  en_ewt-up-test.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT/en_ewt-up-test.conllu
    checksum: sha256:f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7
    licence: CDLA-Sharing-1.0
  de-up-train.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_German/de-up-train.conllu
    licence: CC BY-NC-SA 3.0
  de-up-dev.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_German/de-up-dev.conllu
    checksum: sha256:395e17eca2fd781b326bbccf2b7195b245dc36e0f2b04618a3f318c0a2306b67
    licence: CC BY-NC-SA 3.0
  de-up-test.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_German/de-up-test.conllu
    checksum: sha256:0b051c44c02dcf079c0f614c2dee30b7ac3a7d9fe4d30c60d35375d832074278
    licence: CC BY-NC-SA 3.0
  zh-up-train.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_Chinese/zh-up-train.conllu
    licence: CC BY-NC-SA 3.0
  zh-up-dev.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_Chinese/zh-up-dev.conllu
    checksum: sha256:a691939fa2efaf600b98a6fe76444ce6c623362427b894c4c314972731d61cc1
    licence: CC BY-NC-SA 3.0
  zh-up-test.conllu:
    url: https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a/UP_Chinese/zh-up-test.conllu
    checksum: sha256:ec8808981affb7308fab5333e23f0a70bcd21b26d2fb3560d7db0ea0517fa90e
    licence: CC BY-NC-SA 3.0
  es_ancora-ud-train.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/7068ba2e51d77ab8ea9b807ad919e47f0db07b9b/es_ancora-ud-train.conllu
  es_ancora-ud-dev.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/7068ba2e51d77ab8ea9b807ad919e47f0db07b9b/es_ancora-ud-dev.conllu
  es_ancora-ud-test.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Spanish-AnCora/7068ba2e51d77ab8ea9b807ad919e47f0db07b9b/es_ancora-ud-test.conllu
  cs_pdtc-ud-train-lt.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/81b07d6410ff2c258d60538017f6e9c98999b880/cs_pdtc-ud-train-lt.conllu
    licence: CC BY-NC-SA 4.0
  cs_pdtc-ud-train-ft.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/81b07d6410ff2c258d60538017f6e9c98999b880/cs_pdtc-ud-train-ft.conllu
    checksum: sha256:c1dc7a0a99388987e5677a31e25c43fe760487820606ba54aafa9c6a68991513
    licence: CC BY-NC-SA 4.0
  cs_pdtc-ud-train-ct.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/81b07d6410ff2c258d60538017f6e9c98999b880/cs_pdtc-ud-train-ct.conllu
    licence: CC BY-NC-SA 4.0
  cs_pdtc-ud-train-mt.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-PDTC/81b07d6410ff2c258d60538017f6e9c98999b880/cs_pdtc-ud-train-mt.conllu
    licence: CC BY-NC-SA 4.0
  en_ewt-ud-train.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/en_ewt-ud-train.conllu
    licence: CC BY-SA 4.0
  de_gsd-ud-train.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-train.conllu
  zh_gsdsimp-ud-train.conllu:
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSDSimp/eb3aed31ebb170897405ee5cd1db83a1a0b11864/zh_gsdsimp-ud-train.conllu
