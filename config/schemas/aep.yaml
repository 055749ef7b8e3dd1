description: The clause order model and the AEP models; docs/methods/aep.md describes them.
type: object
additionalProperties: false
default: {}
properties:
  without:
    description: >-
      Ingredients to leave out of the AEP model of `aep-first-best`, `aep-lattice` and `best`.
      The system `aep` has none of them.
    type: array
    uniqueItems: true
    items:
      enum: [em, prior, larger]
    default: []
  beam:
    description: The width of the perceptron's beam.
    type: integer
    minimum: 1
    maximum: 1000
    default: 4
  passes:
    description: The perceptron's passes over the examples.
    type: integer
    minimum: 1
    default: 3
  modifier_n_best:
    description: The translations of each modifier that the re-ranker chooses from.
    type: integer
    minimum: 1
    default: 12
  order_passes:
    description: The clause order model's passes over the bitext.
    type: integer
    minimum: 1
    default: 2
