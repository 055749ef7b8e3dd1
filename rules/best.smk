rule measure_best:
    input:
        lambda w: ROLES.pair(w.language).files,
    output:
        measurements=ROLES.measurement("{language}", "best"),
        identification=ROLES.identification("{language}"),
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
        **step("roles.measure_best", ROLES.settings("curve"), pair=lambda w: ROLES.pair(w.language)),
    shell:
        STEP


rule ablate_best:
    input:
        lambda w: ROLES.pair(w.language).files,
    output:
        measurements=ROLES.measurement("{language}", "best-ablations"),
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
        **step(
            "roles.ablate_best",
            ROLES.settings("projection"),
            pair=lambda w: ROLES.pair(w.language),
        ),
    shell:
        STEP


# Local, so that compute nodes need no network and no two jobs download at once.
rule fetch_encoder:
    input:
        ROLES.encoder_files(),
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
        **step("roles.fetch_encoder", methods.Encoding(name=ROLES.encoder)),
    shell:
        STEP


rule measure_best_encoder:
    input:
        lambda w: ROLES.pair(w.language).files,
        rules.fetch_encoder.output.receipt,
    output:
        measurements=ROLES.measurement("{language}", "best-encoder"),
    log:
        log_path("measure_best_encoder", "language"),
    benchmark:
        benchmark_path("measure_best_encoder", "language")
    conda:
        ENVIRONMENT
    threads: CONFIG.best.encoder.threads
    resources:
        mem_mb=scaled(4000, 12, per_featured_mb=40),
        runtime=scaled(60, 0.5),
    params:
        **step(
            "roles.measure_best_encoder",
            ROLES.encoder_settings(),
            pair=lambda w: ROLES.pair(w.language),
            encoder=ROLES.encoder,
            cache=ROLES.vector_cache,
        ),
    shell:
        OFFLINE_STEP
