description: How translations are judged.
type: object
additionalProperties: false
default: {}
properties:
  outside:
    description: >-
      Other systems' translations of the German test set, as `name: path` under `data_dir`:
      detokenised, one line for each sentence. Each gets a row in `table_bleu`.
    type: object
    propertyNames: {pattern: '^[A-Za-z0-9][A-Za-z0-9 ._+-]*$'}
    additionalProperties: {type: string}
    default: {}
  human_systems:
    description: The two systems on the `human_eval` sheet; either may be an outside one.
    type: array
    items: {type: string}
    minItems: 2
    maxItems: 2
    uniqueItems: true
    default: [phrase, best]
  human_sentences:
    description: How many sentences the sheet holds.
    type: integer
    minimum: 1
    default: 100
