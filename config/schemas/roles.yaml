description: Role bootstrapping. Sizes count labelled arguments.
type: object
additionalProperties: false
properties:
  evaluate_on:
    description: "`test` measures on the test and out-of-domain sets, `dev` on the development sets."
    enum: [test, dev]
    default: test
  samples:
    description: Random training samples behind each cell.
    type: integer
    minimum: 1
    default: 5
  projection_size:
    description: The target language's sample in the projection setup.
    type: integer
    minimum: 50
    default: 600
  symmetric_size:
    description: Each language's sample in the symmetric setup.
    type: integer
    minimum: 50
    default: 1400
  full_size:
    description: The training set of the source model and of the full-data model.
    type: integer
    minimum: 50
    default: 20000
  curve_sizes:
    description: The learning curves' sizes besides `projection_size`. One that a corpus cannot fill is left out.
    type: array
    items: {type: integer, minimum: 50}
    uniqueItems: true
    default: [200, 1400, 2000, 5000]
  predicate_pairs:
    description: The most aligned predicates to take from a bitext.
    type: integer
    minimum: 1
    default: 50000
  only_fully_aligned:
    description: >-
      The paper's filter: use only sentences whose predicates are all aligned. If false, those
      come first and the next best fill `predicate_pairs`.
    type: boolean
    default: false
  links:
    description: How the two directions of word links are combined.
    enum: [intersection, grow-diag-final-and]
    default: intersection
  projection_weight:
    description: The correspondence model's weight in the projection setup.
    type: number
    minimum: 0
    default: 0.7
  symmetric_weight:
    description: Its weight in the symmetric setup.
    type: number
    minimum: 0
    default: 0.5
  iterations:
    description: The most steps of dual decomposition for one pair of predicates.
    type: integer
    minimum: 1
    default: 1000
  initial_share:
    description: For COMB, the labelled sample is copied up to this share of the automatic data.
    type: number
    minimum: 0
    default: 0.3
  rounds:
    description: Rounds of bootstrapping. Each starts from the COMB models of the one before.
    type: integer
    minimum: 1
    default: 1
  method:
    description: How `models/roles/<language>` is bootstrapped, from the whole training corpus.
    enum: [best, paper]
    default: best
  annotation:
    description: The simulation behind `table_suggest`, which starts from `projection_size` labels.
    type: object
    additionalProperties: false
    default: {}
    properties:
      rounds:
        description: Rounds of annotation.
        type: integer
        minimum: 1
        default: 8
      batch:
        description: Labels added in each round.
        type: integer
        minimum: 1
        default: 300
