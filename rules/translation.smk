from clausewise.translation.recipes import SYSTEMS

if PATHS.translates:
    ARPA = CONFIG.translation.language_model.arpa

    rule train_english:
        input:
            trees=[PATHS.bitext_trees("de", "en"), *PATHS.monolingual()],
            arpa=existing([PATHS.data_path(ARPA)] if ARPA else []),
        output:
            model=directory(TRANSLATION.part("language-model")),
            caser=directory(TRANSLATION.part("true-caser")),
        log:
            log_path("train_english"),
        benchmark:
            benchmark_path("train_english")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(500, 25),
            runtime=scaled(5, 0.02),
        params:
            **step("translation.train_english", CONFIG.translation.language_model),
        shell:
            STEP

    rule train_phrases:
        input:
            bitext=TRANSLATION.bitext("train"),
            sample=PATHS.bitext_trees("de", "en", "dev"),
            order_model=lambda w: TRANSLATION.order_model(w.german),
        output:
            table=directory(TRANSLATION.part("phrase-table@{german}")),
        log:
            log_path("train_phrases", "german"),
        benchmark:
            benchmark_path("train_phrases", "german")
        wildcard_constraints:
            german="(original|restructured|learnt)(-simplified)?",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(700, 23),
            runtime=scaled(5, 1.1 if CONFIG.alignment.fast_align else 0.1),
        params:
            **step(
                "translation.train_phrases",
                TRANSLATION.phrase_settings(),
                german=lambda w: w.german,
            ),
        shell:
            STEP

    rule tune_system:
        input:
            lambda w: TRANSLATION.parts(w.system).values(),
            german=PATHS.bitext_trees("de", "de", "dev"),
            english=PATHS.bitext_trees("de", "en", "dev"),
            tuned=lambda w: TRANSLATION.tuned_before(w.system),
        output:
            system=TRANSLATION.weights("{system}"),
        log:
            log_path("tune_system", "system"),
        benchmark:
            benchmark_path("tune_system", "system")
        wildcard_constraints:
            system=one_of([*SYSTEMS, *TRANSLATION.ablations]),
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(1700, 1),
            runtime=scaled(5 + 3 * CONFIG.translation.tuning.rounds),
        params:
            **step(
                "translation.tune_system",
                lambda w: TRANSLATION.tuning_settings(w.system),
                name=lambda w: w.system,
                parts=lambda w: TRANSLATION.parts(w.system),
            ),
        shell:
            STEP

    rule translate_test:
        input:
            lambda w: TRANSLATION.parts(w.system).values(),
            german=lambda w: PATHS.bitext_trees("de", "de", "test"),
            tuned=lambda w: TRANSLATION.tuned(w.system),
        output:
            text=RESULTS / "translations/{system}.test.txt",
            details=RESULTS / "translations/{system}.test.jsonl",
        log:
            log_path("translate_test", "system"),
        benchmark:
            benchmark_path("translate_test", "system")
        wildcard_constraints:
            system=one_of([*SYSTEMS, *TRANSLATION.ablations]),
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(800, 1),
            runtime=scaled(10),
        params:
            **step(
                "translation.translate_test",
                name=lambda w: w.system,
                parts=lambda w: TRANSLATION.parts(w.system),
            ),
        shell:
            STEP

    rule package_translator:
        input:
            existing(lambda w: TRANSLATION.packaged_parts(translator_targets()).values()),
            tuned=lambda w: TRANSLATION.tuned(*TRANSLATION.packaged(translator_targets())),
        output:
            translator=directory(RESULTS / "models/translator"),
        log:
            log_path("package_translator"),
        benchmark:
            benchmark_path("package_translator")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(500, 1),
            runtime=scaled(5, 0.001),
        params:
            **step(
                "translation.package_translator",
                parts=lambda w: TRANSLATION.packaged_parts(translator_targets()),
            ),
        shell:
            STEP
