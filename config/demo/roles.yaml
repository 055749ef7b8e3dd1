samples: 2
projection_size: 100
symmetric_size: 200
full_size: 2000
curve_sizes: [50, 400]
predicate_pairs: 3000
annotation: {rounds: 3, batch: 50}
