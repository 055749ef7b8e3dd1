from clausewise.workflow import roles

MEASURED_LANGUAGES = roles.measured_languages(PATHS)
# Later stages add their own systems' measurements.
ROLE_MEASUREMENTS = []
ROLE_SCORES, ROLE_CURVES = (
    str(RESULTS / f"tables/{name}.tsv") for name in ("role_scores", "role_curves")
)


rule role_experiment:
    input:
        corpora=lambda w: roles.pair_inputs(PATHS, w.language),
    output:
        measurements=roles.measurement_file(PATHS, "{language}", "{experiment}"),
    log:
        log_path("role_experiment", "language", "experiment"),
    benchmark:
        benchmark_path("role_experiment", "language", "experiment")
    wildcard_constraints:
        experiment="projection|curve|oracle|symmetric",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1000, 10, per_featured_mb=30),
        runtime=scaled(15, 0.1),
    params:
        code=code("clausewise.cli.roles_steps:role_experiment"),
        job=lambda w: roles.pair_job(PATHS, w.language, w.experiment),
    shell:
        "clausewise step role-experiment {wildcards.experiment} --job {params.job:q}"
        " --output {output.measurements:q} 2> {log:q}"


for table, experiments in roles.TABLE_EXPERIMENTS.items() if MEASURED_LANGUAGES else ():

    rule:
        name:
            table
        input:
            measurements=roles.measurement_files(PATHS, experiments),
        output:
            files=table_files(table),
        log:
            log_path(table),
        benchmark:
            benchmark_path(table)
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(500, 30),
            runtime=scaled(5),
        params:
            code=code("clausewise.cli.roles_steps:role_table"),
            table=table,
        shell:
            "clausewise step role-table {params.table} {input.measurements:q}"
            " --output {output.files[0]:q} 2> {log:q}"

    DEFAULT_TARGETS.extend(table_files(table))
    REPORT_TABLES.append(table)


rule role_scores:
    input:
        measurements=lambda w: roles.measurement_files(PATHS, roles.LIST_EXPERIMENTS[w.list])
        + ROLE_MEASUREMENTS,
    output:
        scores=RESULTS / "tables/role_{list}.tsv",
    log:
        log_path("role_scores", "list"),
    benchmark:
        benchmark_path("role_scores", "list")
    wildcard_constraints:
        list="scores|curves",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 30),
        runtime=scaled(5),
    params:
        code=code("clausewise.cli.roles_steps:role_scores"),
    shell:
        "clausewise step role-scores {input.measurements:q} --output {output.scores:q} 2> {log:q}"


rule role_details:
    input:
        corpora=lambda w: roles.pair_inputs(PATHS, w.language),
        measurements=lambda w: [
            roles.measurement_file(PATHS, w.language, "projection"),
            *ROLE_MEASUREMENTS,
        ],
    output:
        details=RESULTS / "roles/{language}/details.json",
    log:
        log_path("role_details", "language"),
    benchmark:
        benchmark_path("role_details", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1000, 10, per_featured_mb=30),
        runtime=scaled(5, 0.05),
    params:
        code=code("clausewise.cli.roles_steps:role_details"),
        job=lambda w: roles.pair_job(PATHS, w.language, "projection"),
    shell:
        "clausewise step role-details {input.measurements:q} --job {params.job:q}"
        " --output {output.details:q} 2> {log:q}"


rule train_roles:
    input:
        corpus=lambda w: role_corpus(w.language, "train"),
        parser=lambda w: roles.parser_inputs(PATHS, w.language),
    output:
        model=directory(RESULTS / "models/roles/{language}"),
    log:
        log_path("train_roles", "language"),
    benchmark:
        benchmark_path("train_roles", "language")
    wildcard_constraints:
        language=roles.one_of(set(PATHS.labelled) - set(ROLE_LANGUAGES)),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(700, 100),
        runtime=scaled(5, 0.1),
    params:
        code=code("clausewise.cli.roles_steps:role_model"),
        job=lambda w: roles.model_job(PATHS, w.language),
    shell:
        "clausewise step role-model --job {params.job:q} --threads {threads}"
        " --output {output.model:q} > {log:q} 2>&1"


rule bootstrap_roles:
    input:
        corpus=lambda w: role_corpus(w.language, "train"),
        source=lambda w: role_corpus("en", "train"),
        bitext=lambda w: roles.bitext_inputs(PATHS, w.language),
        parser=lambda w: roles.parser_inputs(PATHS, w.language),
    output:
        model=directory(RESULTS / "models/roles/{language}"),
    log:
        log_path("bootstrap_roles", "language"),
    benchmark:
        benchmark_path("bootstrap_roles", "language")
    wildcard_constraints:
        language=roles.one_of(ROLE_LANGUAGES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1700, 12, per_featured_mb=40),
        runtime=scaled(15, 0.2),
    params:
        code=code("clausewise.cli.roles_steps:role_model"),
        job=lambda w: roles.model_job(PATHS, w.language),
    shell:
        "clausewise step role-model --job {params.job:q} --threads {threads}"
        " --output {output.model:q} > {log:q} 2>&1"


rule simulate_annotation:
    input:
        corpora=lambda w: roles.corpus_inputs(PATHS, w.language),
    output:
        measurements=roles.measurement_file(PATHS, "{language}", "annotation"),
    log:
        log_path("simulate_annotation", "language"),
    benchmark:
        benchmark_path("simulate_annotation", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(700, 100),
        runtime=scaled(10, 1),
    params:
        code=code("clausewise.cli.roles_steps:simulate_annotation"),
        job=lambda w: roles.pair_job(PATHS, w.language, "annotation"),
    shell:
        "clausewise step simulate-annotation --job {params.job:q}"
        " --output {output.measurements:q} 2> {log:q}"


DEFAULT_TARGETS.extend(str(RESULTS / "models/roles" / name) for name in PATHS.labelled)

if MEASURED_LANGUAGES:

    rule table_suggest:
        input:
            measurements=roles.measurement_files(PATHS, ["annotation"]),
        output:
            files=table_files("table_suggest"),
        log:
            log_path("table_suggest"),
        benchmark:
            benchmark_path("table_suggest")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(500, 30),
            runtime=scaled(5),
        params:
            code=code("clausewise.cli.roles_steps:annotation_table"),
        shell:
            "clausewise step annotation-table {input.measurements:q}"
            " --output {output.files[0]:q} 2> {log:q}"

    DEFAULT_TARGETS.append(ROLE_SCORES)
    OPTIONAL_TABLES.append("table_suggest")
    REPORT_INPUTS["role_scores"] = ROLE_SCORES
    ROLE_DETAILS.extend(
        str(RESULTS / "roles" / name / "details.json") for name in MEASURED_LANGUAGES
    )
