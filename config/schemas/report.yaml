description: What the report and the results page show.
type: object
additionalProperties: false
default: {}
properties:
  extra_tables:
    description: >-
      Tables that are otherwise built only on request, such as `table_suggest`, to build and show.
      The results page also shows any that have been built already.
    type: array
    items: {type: string}
    default: []
  data_notes:
    description: What a reader should know about the corpora. Each is shown under the findings.
    type: array
    items: {type: string}
    default: []
