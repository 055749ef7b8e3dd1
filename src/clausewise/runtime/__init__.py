"""What the code runs on: kernels and their cache, threads, fingerprints and extras."""
