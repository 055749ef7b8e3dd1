description: How the words of each bitext are linked, unless it comes with its own links.
type: object
additionalProperties: false
default: {}
properties:
  model:
    description: '`hmm` makes the fewest errors; `diagonal` is the model of fast_align, and faster.'
    enum: [hmm, diagonal]
    default: hmm
  fast_align:
    description: >-
      The name or path of a fast_align program, to link the training pairs with. It keeps no
      model, so dev and test pairs are still linked by `model`.
    type: [string, 'null']
    default: null
