ALIGNER = PATHS.result("models/aligners/{language}")
FAST_ALIGN = ALIGNMENT.fast_align


rule train_aligner:
    input:
        english=lambda w: PATHS.bitext_trees(w.language, run_settings.ENGLISH),
        other=lambda w: PATHS.bitext_trees(w.language, w.language),
    output:
        aligner=directory(ALIGNER),
    log:
        log_path("train_aligner", "language"),
    benchmark:
        benchmark_path("train_aligner", "language")
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(600, 11),
        runtime=scaled(5, 0.05),
    params:
        **step("alignment.train_aligner", methods.Alignment(CONFIG.alignment.model)),
    shell:
        STEP


rule link_words:
    input:
        lambda w: require([ALIGNMENT.fast_align]),
        english=lambda w: PATHS.bitext_trees(w.language, run_settings.ENGLISH, w.part),
        other=lambda w: PATHS.bitext_trees(w.language, w.language, w.part),
        aligner=lambda w: [] if FAST_ALIGN and w.part == "train" else [ALIGNER.format(**w)],
    output:
        intersection=PATHS.bitext_links("{language}", "intersection", "{part}"),
        grown=PATHS.bitext_links("{language}", "grow-diag-final-and", "{part}"),
    log:
        log_path("link_words", "language", "part"),
    benchmark:
        benchmark_path("link_words", "language", "part")
    conda:
        ENVIRONMENT
    threads: lambda w: 4 if w.part == "train" else 1
    resources:
        mem_mb=scaled(600, 15 if FAST_ALIGN else 6),
        runtime=scaled(5, 1 if FAST_ALIGN else 0.02),
    params:
        **step("alignment.link_words", ALIGNMENT),
    shell:
        STEP


rule import_links:
    input:
        english=lambda w: PATHS.bitext_trees(w.language, run_settings.ENGLISH),
        other=lambda w: PATHS.bitext_trees(w.language, w.language),
        links=lambda w: PATHS.user_links(w.language),
    output:
        intersection=PATHS.bitext_links("{language}", "intersection"),
        grown=PATHS.bitext_links("{language}", "grow-diag-final-and"),
    log:
        log_path("import_links", "language"),
    benchmark:
        benchmark_path("import_links", "language")
    wildcard_constraints:
        language=one_of(filter(PATHS.user_links, PATHS.bitexts)),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(400, 10),
        runtime=scaled(5, 0.01),
    params:
        **step("alignment.import_links"),
    shell:
        STEP


ruleorder: import_links > link_words
