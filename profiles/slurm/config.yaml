# snakemake --profile profiles/slurm
# Each rule asks for its own threads, memory and time. docs/cluster.md has the rest.
executor: slurm
jobs: 100
cores: 400
latency-wait: 60
# A job that is tried again asks for twice the memory and time.
retries: 1

# Jobs that take seconds share a submission.
groups:
  import_roles: role-corpora
  table_f1: role-tables
  table_f1_sizes: role-tables
  f1_scores: role-tables
  table1: role-tables
  table2: role-tables
  table3: role-tables
  table4: role-tables
  table_roles: role-tables
  table_role_sizes: role-tables
  table_identification: role-tables
  role_scores: role-tables
  figure4: role-tables
  role_details: role-details
  sentence_text: texts
  translate_test: translations
  translate_test_of_pair: translations
  table_bleu: scores
  human_eval: scores
# Each component takes a core, and a group must fit on one node.
group-components:
  role-corpora: 4
  role-tables: 4
  role-details: 4
  texts: 2
  translations: 4
  scores: 2
