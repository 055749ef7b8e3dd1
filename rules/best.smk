from clausewise.workflow import best, roles


rule measure_best:
    input:
        corpora=lambda w: roles.pair_inputs(PATHS, w.language),
    output:
        measurements=roles.measurement_file(PATHS, "{language}", "best"),
        identification=best.identification_file(PATHS, "{language}"),
    log:
        log_path("measure_best", "language"),
    benchmark:
        benchmark_path("measure_best", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1700, 12, per_featured_mb=40),
        runtime=scaled(15, 0.2),
    params:
        code=code("clausewise.cli.best:measure_best"),
        job=lambda w: roles.pair_job(PATHS, w.language, "curve"),
    shell:
        "clausewise step measure-best --job {params.job:q} --output {output.measurements:q}"
        " --identification {output.identification:q} 2> {log:q}"


# Local, so that compute nodes need no network and no two jobs download at once.
rule fetch_encoder:
    input:
        files=best.encoder_files(PATHS),
    output:
        receipt=RESULTS / "models/encoder.json",
    log:
        log_path("fetch_encoder"),
    benchmark:
        benchmark_path("fetch_encoder")
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(3000),
        runtime=scaled(60),
    params:
        code=code("clausewise.cli.best:fetch_encoder"),
        encoder=config["best"]["encoder"]["name"],
    shell:
        "clausewise step fetch-encoder {params.encoder:q} --output {output.receipt:q} 2> {log:q}"


rule measure_best_encoder:
    input:
        corpora=lambda w: roles.pair_inputs(PATHS, w.language),
        fetched=rules.fetch_encoder.output.receipt,
    output:
        measurements=roles.measurement_file(PATHS, "{language}", "best-encoder"),
    log:
        log_path("measure_best_encoder", "language"),
    benchmark:
        benchmark_path("measure_best_encoder", "language")
    conda:
        ENVIRONMENT
    threads: config["best"]["encoder"]["threads"]
    resources:
        mem_mb=scaled(4000, 12, per_featured_mb=40),
        runtime=scaled(60, 0.5),
    params:
        code=code("clausewise.cli.best:measure_best_encoder"),
        job=lambda w: best.encoder_job(PATHS, w.language),
        encoder=config["best"]["encoder"]["name"],
        cache=best.vector_cache(PATHS),
    shell:
        "HF_HUB_OFFLINE=1 clausewise step measure-best-encoder --job {params.job:q}"
        " --encoder {params.encoder:q} --cache {params.cache:q}"
        " --output {output.measurements:q} 2> {log:q}"


rule ablate_best:
    input:
        corpora=lambda w: roles.pair_inputs(PATHS, w.language),
    output:
        measurements=roles.measurement_file(PATHS, "{language}", "best-ablations"),
    log:
        log_path("ablate_best", "language"),
    benchmark:
        benchmark_path("ablate_best", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1700, 12, per_featured_mb=40),
        runtime=scaled(15, 0.2),
    params:
        code=code("clausewise.cli.best:ablate_best"),
        job=lambda w: roles.pair_job(PATHS, w.language, "projection"),
    shell:
        "clausewise step ablate-best --job {params.job:q} --output {output.measurements:q}"
        " 2> {log:q}"


for table, files in best.table_inputs(PATHS).items() if MEASURED_LANGUAGES else ():

    rule:
        name:
            table
        input:
            measurements=files,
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
            code=code("clausewise.cli.best:best_table"),
            table=table,
            size=config["roles"]["projection_size"],
        shell:
            "clausewise step best-table {params.table} {input.measurements:q}"
            " --size {params.size} --output {output.files[0]:q} 2> {log:q}"

    on_request = table == "table_role_ablations"
    (ABLATION_TARGETS if on_request else DEFAULT_TARGETS).extend(table_files(table))
    (OPTIONAL_TABLES if on_request else REPORT_TABLES).append(table)


ROLE_MEASUREMENTS.extend(best.measurement_files(PATHS))
