from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/corpora.smk"
include: "rules/demo.smk"
include: "rules/syntax.smk"
include: "rules/alignment.smk"
include: "rules/roles.smk"
include: "rules/best.smk"
include: "rules/aep.smk"
include: "rules/phrases.smk"
include: "rules/translation.smk"
include: "rules/evaluation.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        DEFAULT_TARGETS,


rule ablations:
    input:
        ABLATION_TARGETS,
