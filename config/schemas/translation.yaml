description: The German-English translation systems.
type: object
additionalProperties: false
default: {}
properties:
  without:
    description: Ingredients to leave out of `best`; docs/translation.md describes each.
    type: array
    uniqueItems: true
    items:
      enum:
        - clause-order
        - soft-order
        - aep-guidance
        - morphology
        - unknown-words
        - class-model
        - bilingual-model
        - table-features
    default: []
  language_model:
    description: The word n-gram model, trained on the English of the bitext and the monolingual text.
    type: object
    additionalProperties: false
    default: {}
    properties:
      order:
        description: The longest n-gram.
        type: integer
        minimum: 1
        maximum: 10
        default: 5
      prune_from:
        description: N-grams of this length or more are dropped if they occur once. Above `order`, none is.
        type: integer
        minimum: 2
        default: 4
      arpa:
        description: An ARPA file of lower-case words, to use in place of a trained model.
        type: [string, 'null']
        default: null
  phrases:
    description: The phrase and reordering tables.
    type: object
    additionalProperties: false
    default: {}
    properties:
      max_sentence_words:
        description: Pairs with a longer side are not learnt from.
        type: integer
        minimum: 1
        default: 80
      max_length:
        description: The most words on either side of a phrase pair.
        type: integer
        minimum: 1
        maximum: 20
        default: 7
      max_translations:
        description: The most translations kept for a German phrase.
        type: integer
        minimum: 1
        default: 20
  search:
    description: The decoder.
    type: object
    additionalProperties: false
    default: {}
    properties:
      pop_limit:
        description: Hypotheses scored for each number of translated words. More is slower and more exact.
        type: integer
        minimum: 1
        default: 200
      distortion_limit:
        description: The longest jump between two phrases, in words.
        type: integer
        minimum: 0
        maximum: 30
        default: 6
  tuning:
    description: Tuning the feature weights on the dev set.
    type: object
    additionalProperties: false
    default: {}
    properties:
      sentences:
        description: The most dev sentences to tune on, evenly spaced.
        type: integer
        minimum: 1
        default: 2000
      rounds:
        description: Rounds of decoding and optimising.
        type: integer
        minimum: 1
        default: 4
      n_best:
        description: Translations of each sentence added in a round.
        type: integer
        minimum: 2
        default: 100
      seeds:
        description: How many seeds `ablations` tunes `best` from, the run's own included.
        type: integer
        minimum: 1
        default: 3
