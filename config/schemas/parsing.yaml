description: Parsing raw text. Each language chooses its parser under `languages`.
type: object
additionalProperties: false
default: {}
properties:
  shard_lines:
    description: Lines in each parsing job. A run that is killed keeps its finished shards.
    type: integer
    minimum: 1
    default: 20000
  max_passes:
    description: Training stops after this many passes over the treebank.
    type: integer
    minimum: 1
    default: 45
  max_training_words:
    description: Training also stops after this many words, counting every pass.
    type: integer
    minimum: 1
    default: 5000000
  teacher_lines:
    description: Lines that Stanza parses for a `distilled` parser to learn from.
    type: integer
    minimum: 1
    default: 20000
  gpus:
    description: GPUs that each Stanza job asks a cluster for. Stanza uses one wherever it finds one.
    type: integer
    minimum: 0
    maximum: 1
    default: 0
