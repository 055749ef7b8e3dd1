description: The role labellers beyond the paper. They take their sizes and samples from `roles`.
type: object
additionalProperties: false
properties:
  encoder:
    description: The `best-encoder` tier, which needs the `encoder` extra.
    type: object
    additionalProperties: false
    default: {}
    properties:
      enabled:
        description: Adds its rows to `table_roles`, `table_role_sizes` and the learning curves.
        type: boolean
        default: false
      name:
        description: A multilingual encoder on the Hugging Face hub, or a folder that holds one.
        type: string
        minLength: 1
        default: FacebookAI/xlm-roberta-base
      largest_size:
        description: Leaves out the larger of `roles.curve_sizes`, which take longest to encode.
        type: integer
        minimum: 0
        default: 5000
      cache:
        description: >-
          The folder that keeps each sentence's vectors, which runs may share. The default is
          `cache/vectors` in the run's folder.
        type: [string, "null"]
        default: null
      threads:
        description: Cores for encoding, where there is no GPU.
        type: integer
        minimum: 1
        default: 1
