rule role_experiment:
    input:
        lambda w: ROLES.pair(w.language).files,
    output:
        measurements=ROLES.measurement("{language}", "{experiment}"),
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
        **step(
            "roles.role_experiment",
            lambda w: ROLES.settings(w.experiment),
            name=lambda w: w.experiment,
            pair=lambda w: ROLES.pair(w.language),
        ),
    shell:
        STEP


rule role_details:
    input:
        lambda w: ROLES.pair(w.language).files,
        measurements=lambda w: [
            ROLES.measurement(w.language, "projection"),
            *ROLES.tier_measurements(),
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
        **step(
            "roles.role_details",
            ROLES.settings("projection"),
            pair=lambda w: ROLES.pair(w.language),
        ),
    shell:
        STEP


rule simulate_annotation:
    input:
        lambda w: ROLES.language(w.language).files,
    output:
        measurements=ROLES.measurement("{language}", "annotation"),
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
        **step(
            "roles.simulate_annotation",
            ROLES.settings("annotation"),
            language=lambda w: ROLES.language(w.language),
        ),
    shell:
        STEP


rule train_roles:
    input:
        lambda w: PATHS.role_corpus(w.language, "train"),
        parser=existing(lambda w: PATHS.kept_parser(w.language)),
    output:
        model=directory(RESULTS / "models/roles/{language}"),
    log:
        log_path("train_roles", "language"),
    benchmark:
        benchmark_path("train_roles", "language")
    wildcard_constraints:
        language=one_of(set(PATHS.roles) - set(PATHS.role_languages)),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(700, 100),
        runtime=scaled(5, 0.1),
    params:
        **step(
            "roles.role_model",
            methods.RoleTraining(seed=CONFIG.seed),
            files=lambda w: ROLES.language(w.language, evaluated=False),
        ),
    shell:
        STEP


rule bootstrap_roles:
    input:
        lambda w: ROLES.pair(w.language, evaluated=False).files,
        parser=existing(lambda w: PATHS.kept_parser(w.language)),
    output:
        model=directory(RESULTS / "models/roles/{language}"),
    log:
        log_path("bootstrap_roles", "language"),
    benchmark:
        benchmark_path("bootstrap_roles", "language")
    wildcard_constraints:
        language=one_of(PATHS.role_languages),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1700, 12, per_featured_mb=40),
        runtime=scaled(15, 0.2),
    params:
        **step(
            "roles.role_model",
            ROLES.model_settings(),
            files=lambda w: ROLES.pair(w.language, evaluated=False),
        ),
    shell:
        STEP
