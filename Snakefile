from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/corpora.smk"
include: "rules/syntax.smk"
include: "rules/alignment.smk"
include: "rules/roles.smk"
include: "rules/best.smk"
include: "rules/translation.smk"
include: "rules/aep.smk"
include: "rules/tables.smk"
include: "rules/report.smk"


rule all:
    default_target: CONFIG.target == "all"
    input:
        TARGETS.before_report,
        rules.report.output,
        rules.human_eval.output if TARGETS.has_sheet else [],


rule labeller:
    default_target: CONFIG.target == "labeller"
    input:
        model_of("labeller"),


rule translator:
    default_target: CONFIG.target == "translator"
    input:
        model_of("translator"),


rule ablations:
    input:
        TARGETS.ablations,
