"""What the Snakemake rules need in Python: the config, paths and fingerprints."""
