rule derive_frames:
    input:
        corpus=PATHS.given_roles("{language}", "train"),
    output:
        frames=RESULTS / "roles/{language}/frames.tsv",
    log:
        log_path("derive_frames", "language"),
    benchmark:
        benchmark_path("derive_frames", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 20),
        runtime=scaled(5),
    params:
        **step("tiers.derive_frames"),
    shell:
        STEP


rule measure_best:
    input:
        lambda w: ROLES.tier_files(w.language).files,
        frames=lambda w: ROLES.derived_frames(w.language),
    output:
        measurements=ROLES.measurement("{language}", "best"),
        scores=ROLES.scores("{language}", "best"),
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
        **step(
            "tiers.measure_best",
            lambda w: ROLES.tier_settings(w.language),
            files=lambda w: ROLES.tier_files(w.language),
            cache=ROLES.work_cache,
        ),
    shell:
        STEP


rule ablate_best:
    input:
        lambda w: ROLES.tier_files(w.language).files,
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
            "tiers.ablate_best",
            ROLES.ablation_settings(),
            files=lambda w: ROLES.tier_files(w.language),
            cache=ROLES.work_cache,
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
        **step("tiers.fetch_encoder", methods.Encoding(name=ROLES.encoder)),
    shell:
        STEP


rule measure_best_encoder:
    input:
        lambda w: ROLES.tier_files(w.language, "best-encoder").files,
        rules.fetch_encoder.output.receipt,
        unpack(lambda w: ROLES.encoder_corpora(w.language)),
        frames=lambda w: ROLES.derived_frames(w.language),
    output:
        measurements=ROLES.measurement("{language}", "best-encoder.{labels}"),
        scores=ROLES.scores("{language}", "best-encoder.{labels}"),
    log:
        log_path("measure_best_encoder", "language", "labels"),
    benchmark:
        benchmark_path("measure_best_encoder", "language", "labels")
    wildcard_constraints:
        labels="[0-9]+|all",
    conda:
        ENVIRONMENT
    threads: CONFIG.best.encoder.threads
    resources:
        mem_mb=scaled(4000, 12, per_featured_mb=40),
        runtime=scaled(60, 0.5),
    params:
        **step(
            "tiers.measure_best_encoder",
            lambda w: ROLES.encoder_settings(w.language, w.labels),
            files=lambda w: ROLES.tier_files(w.language, "best-encoder"),
            encoder=ROLES.encoder,
            cache=ROLES.work_cache,
            vectors=ROLES.vector_cache,
        ),
    shell:
        OFFLINE_STEP
