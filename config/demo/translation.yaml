search:
  pop_limit: 100
tuning:
  rounds: 2
  n_best: 30
