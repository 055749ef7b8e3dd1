# The corpora of a run. Each file in schemas/ adds the section that it is named for.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [languages]
properties:
  name:
    description: Names the run and its default folder.
    type: string
    pattern: '^[\w.-]+$'
    default: run
  results_dir:
    description: The run's folder. The default is `results/<name>`.
    type: string
  data_dir:
    description: The folder that corpus paths start from. The default is the working directory.
    type: string
  synthetic:
    description: Generate the demo corpus into `data_dir`, and label the results as synthetic.
    type: boolean
    default: false
  seed:
    description: Fixes every random choice.
    type: integer
    minimum: 0
    default: 1
  max_words:
    description: Training pairs with a longer side are dropped.
    type: integer
    minimum: 1
    default: 250
  sources:
    description: For a path prefix, where those files come from. Shown when one is missing.
    type: object
    additionalProperties: {type: string}
    default: {}
  downloads:
    description: Files to fetch into `data_dir` if they are not there, by the name to save them as.
    type: object
    default: {}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {description: The address., type: string, pattern: '^https?://'}
        checksum:
          description: '`sha256:HEX` or `md5:HEX`.'
          type: string
          pattern: '^(sha256:[0-9a-f]{64}|md5:[0-9a-f]{32})$'
        members:
          description: Members of a tar archive to keep, in a folder of the download's name.
          type: array
          items: {type: string}
          default: []
  languages:
    description: The corpora of each language, by its code. English is `en`.
    type: object
    required: [en]
    propertyNames: {type: string, pattern: '^[a-z][a-z0-9_-]*$'}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        roles:
          description: A role corpus. Each part is a file or a list of files.
          type: object
          additionalProperties: false
          required: [train]
          properties:
            train: &files
              description: The training file, or a list of files.
              type: [string, array]
              items: {type: string}
              minItems: 1
            dev: {<<: *files, description: The development set.}
            test: {<<: *files, description: The test set.}
            ood: {<<: *files, description: An out-of-domain test set.}
            train_arguments:
              description: Train on this many arguments of `train`, and halve the rest into dev and test.
              type: integer
              minimum: 1
            syntax:
              description: Which columns of CoNLL-2009 to read.
              enum: [predicted, gold]
              default: predicted
            predicate_tags:
              description: Keep only predicates whose part of speech starts with this regular expression.
              type: string
              format: regex
              default: ""
            words_from_lemmas:
              description: Take each word from the lemma column. UP Chinese has its simplified spelling there.
              type: boolean
              default: false
            partial:
              description: Only some of the predicates are labelled. By default the whole of `train` tells.
              type: boolean
            predicates:
              description: How to find predicates in the bitext.
              enum: [classifier, heuristic]
              default: classifier
            reparse:
              description: >-
                Parse the corpus again with the language's parser, keeping its roles. By default it is
                true if the language has a `parser` or raw training bitext, unless `syntax` is `gold`.
              type: boolean
        bitext:
          description: Parallel text with English. German `dev` and `test` switch translation on.
          type: object
          additionalProperties: false
          required: [train]
          dependentRequired: {dev: [test], test: [dev]}
          properties:
            train: &parallel
              description: Two line-aligned files, or one with both sides.
              type: object
              additionalProperties: false
              dependentRequired: {english: [other], other: [english], links: [english]}
              properties:
                english: {description: 'The English side: CoNLL-U or raw text.', type: string}
                other: {description: 'The other side: CoNLL-U or raw text.', type: string}
                both: {description: 'Raw text, with a tab or ` ||| ` between the sides.', type: string}
                english_first:
                  description: The order of the sides in `both`.
                  type: boolean
                  default: true
                links: {description: 'Your own i-j links, English first. `train` only.', type: string}
                reference:
                  description: The English text to score against, if not that of `english`.
                  type: string
                start: {description: 'Skip this many lines; if negative, keep this many last ones.', type: integer}
                stop: {description: 'Stop after this line; if negative, leave out this many last ones.', type: integer}
            dev: *parallel
            test: *parallel
        monolingual:
          description: More English, for the language model and the prior over AEPs.
          type: array
          items: {type: string}
          default: []
        parser:
          description: What parses this language's raw text. The default is Stanza.
          type: object
          additionalProperties: false
          required: [kind]
          properties:
            kind:
              description: '`trained` on `treebanks`; `distilled` from Stanza; a `model` at `path`; or `stanza`.'
              enum: [stanza, trained, distilled, model]
            treebanks:
              description: CoNLL-U or CoNLL-2009 files.
              type: array
              items: {type: string}
              minItems: 1
            path: {description: A trained parser's folder., type: string}
          allOf:
            - if: {properties: {kind: {const: trained}}}
              then: {required: [treebanks]}
            - if: {properties: {kind: {const: model}}}
              then: {required: [path]}
