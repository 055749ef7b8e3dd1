from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/corpora.smk"


for stage in "demo syntax alignment roles best aep phrases translation evaluation report".split():
    if Path(workflow.basedir, f"rules/{stage}.smk").exists() and stage not in os.environ.get("SKIP_RULES", "").split():

        include: f"rules/{stage}.smk"


rule all:
    default_target: True
    input:
        DEFAULT_TARGETS,


rule ablations:
    input:
        ABLATION_TARGETS,
