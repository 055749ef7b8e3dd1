from clausewise.aep import variants
from clausewise.translation.recipes import CONTROL, DEFAULT_SYSTEM
from clausewise.workflow.translation import files_of

LISTED = {
    "scores": ["projection", "curve", "oracle", "symmetric"],
    "curves": ["projection", "curve"],
}


for name, files in ROLES.tables().items():

    rule:
        name:
            name
        input:
            measurements=files,
        output:
            table=PATHS.table_files(name),
        log:
            log_path(name),
        benchmark:
            benchmark_path(name)
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(500, 30),
            runtime=scaled(5),
        params:
            **step(
                "tables.role_table",
                methods.Design(projection_size=CONFIG.roles.projection_size),
                name=name,
            ),
        shell:
            STEP


rule role_scores:
    input:
        measurements=lambda w: ROLES.measurements(LISTED[w.list]) + ROLES.tier_measurements(),
    output:
        scores=RESULTS / "tables/role_{list}.tsv",
    log:
        log_path("role_scores", "list"),
    benchmark:
        benchmark_path("role_scores", "list")
    wildcard_constraints:
        list=one_of(LISTED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 30),
        runtime=scaled(5),
    params:
        **step("tables.role_scores"),
    shell:
        STEP


rule f1_scores:
    input:
        parts=ROLES.tier_scores(),
    output:
        scores=RESULTS / "tables/role_f1.tsv",
    log:
        log_path("f1_scores"),
    benchmark:
        benchmark_path("f1_scores")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=scaled(5),
    params:
        **step("tables.f1_scores"),
    shell:
        STEP


for name, (function, tested) in TRANSLATION.pair_tables().items():

    rule:
        name:
            name
        input:
            files_of(tested),
        output:
            table=PATHS.table_files(name),
        log:
            log_path(name),
        benchmark:
            benchmark_path(name)
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(600, 20),
            runtime=scaled(5, 0.02),
        params:
            **step(f"tables.{function}", IDENTITY, pairs=[pair.test_files() for pair in tested]),
        shell:
            STEP


if (MAIN := TRANSLATION.main) and MAIN.is_scored:
    SCORED, DETAILS = MAIN.scored(), MAIN.outputs(MAIN.systems, "jsonl")
    ABLATED = MAIN.outputs([DEFAULT_SYSTEM, CONTROL, *TRANSLATION.ablations])
    SOURCE, REFERENCE = map(MAIN.test_text, MAIN.pair.languages)
    AEP_TABLES = {
        "table_aep": variants.STANDARD,
        "ablations_aep": variants.STANDARD + variants.ABLATIONS,
    }

    for name, shown in AEP_TABLES.items() if MAIN.has_aeps else ():

        rule:
            name:
                name
            input:
                bitext=MAIN.aligned("tuning"),
                models=MAIN.aep_models(shown),
            output:
                table=PATHS.table_files(name),
            log:
                log_path(name),
            benchmark:
                benchmark_path(name)
            conda:
                ENVIRONMENT
            resources:
                mem_mb=scaled(600, 3),
                runtime=scaled(5),
            params:
                **step("tables.table_aep", variants=shown),
            shell:
                STEP

    rule table_bleu:
        input:
            [*SCORED.values(), *DETAILS.values()],
            reference=REFERENCE,
        output:
            table=PATHS.table_files("table_bleu"),
        log:
            log_path("table_bleu"),
        benchmark:
            benchmark_path("table_bleu")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(600, 5),
            runtime=scaled(5),
        params:
            **step("tables.table_bleu", IDENTITY, systems=SCORED, details=DETAILS),
        shell:
            STEP

    rule ablations_translation:
        input:
            ABLATED.values(),
            reference=REFERENCE,
        output:
            table=PATHS.table_files("ablations_translation"),
        log:
            log_path("ablations_translation"),
        benchmark:
            benchmark_path("ablations_translation")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(600, 5),
            runtime=scaled(5),
        params:
            **step("tables.ablations_translation", IDENTITY, systems=ABLATED),
        shell:
            STEP


if JUDGED := TRANSLATION.judged():
    SHEET, KEY = RESULTS / "human_eval/sheet.csv", RESULTS / "human_eval/key.json"

    rule human_eval:
        input:
            JUDGED.values(),
            source=SOURCE,
            reference=REFERENCE,
        output:
            touch(RESULTS / "human_eval/.drawn"),
            # Snakemake deletes a job's outputs first, so these two are outputs only while absent.
            [path for path in (SHEET, KEY) if not path.exists()],
        log:
            log_path("human_eval"),
        benchmark:
            benchmark_path("human_eval")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(400),
            runtime=scaled(5),
        params:
            **step(
                "tables.human_eval",
                select(methods.Sheet, CONFIG.evaluation, CONFIG),
                systems=JUDGED,
                sheet=SHEET,
                key=KEY,
            ),
        shell:
            STEP
