# Snakemake reads this profile on every run of the workflow.
show-failed-logs: true
rerun-incomplete: true
scheduler: greedy
