from clausewise.translation.recipes import SYSTEMS

TRANSLATION_SYSTEMS = list(SYSTEMS) if TRANSLATES else []
ABLATION_SYSTEMS = TRANSLATION_PATHS.ablations() if TRANSLATES else []
TRANSLATION_OUTPUT = str(RESULTS / "translations" / "{system}.test")

if TRANSLATES:
    TRANSLATOR = str(RESULTS / "models" / "translator")
    TRANSLATOR_PARTS = TRANSLATION_PATHS.parts()
    if parser_model("de"):
        TRANSLATOR_PARTS["parser"] = parser_model("de")
    ANY_SYSTEM = "|".join(TRANSLATION_SYSTEMS + ABLATION_SYSTEMS)
    DEFAULT_TARGETS.append(TRANSLATOR)
    ABLATION_TARGETS.extend(expand(TRANSLATION_OUTPUT + ".txt", system=ABLATION_SYSTEMS))

    rule tune_system:
        input:
            german=bitext_trees("de", "de", "dev"),
            english=bitext_trees("de", "en", "dev"),
            parts=lambda w: TRANSLATION_PATHS.parts([w.system]).values(),
            tuned=lambda w: TRANSLATION_PATHS.tuned_before(w.system),
        output:
            system=system_weights("{system}"),
        log:
            log_path("tune_system", "system"),
        benchmark:
            benchmark_path("tune_system", "system")
        wildcard_constraints:
            system=ANY_SYSTEM,
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(1700, 1),
            runtime=scaled(5 + 3 * TRANSLATION["tuning"]["rounds"]),
        params:
            code=code("clausewise.cli.translate:tune"),
            parts=lambda w: part_options(TRANSLATION_PATHS.parts([w.system])),
            tuned=lambda w, input: repeated("--tuned", input.tuned),
            without=lambda w: repeated(
                "--without", TRANSLATION["without"] if w.system.startswith("best") else []
            ),
            sentences=TRANSLATION["tuning"]["sentences"],
            rounds=TRANSLATION["tuning"]["rounds"],
            n_best=TRANSLATION["tuning"]["n_best"],
            pop_limit=TRANSLATION["search"]["pop_limit"],
            distortion_limit=TRANSLATION["search"]["distortion_limit"],
            seed=config["seed"],
        shell:
            "clausewise step tune {wildcards.system} {input.german:q} {input.english:q}"
            " {output.system:q} {params.parts:q} {params.tuned:q} {params.without}"
            " --sentences {params.sentences} --rounds {params.rounds} --n-best {params.n_best}"
            " --pop-limit {params.pop_limit} --distortion-limit {params.distortion_limit}"
            " --seed {params.seed} 2> {log:q}"

    rule translate_test:
        input:
            german=bitext_trees("de", "de", "test"),
            parts=lambda w: TRANSLATION_PATHS.parts([w.system]).values(),
            tuned=lambda w: TRANSLATION_PATHS.tuned([w.system]),
        output:
            text=TRANSLATION_OUTPUT + ".txt",
            details=TRANSLATION_OUTPUT + ".jsonl",
        log:
            log_path("translate_test", "system"),
        benchmark:
            benchmark_path("translate_test", "system")
        wildcard_constraints:
            system=ANY_SYSTEM,
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(800, 1),
            runtime=scaled(10),
        params:
            code=code("clausewise.cli.translate:translate_test"),
            parts=lambda w: part_options(TRANSLATION_PATHS.parts([w.system])),
            tuned=lambda w, input: repeated("--tuned", input.tuned),
        shell:
            "clausewise step translate-test {wildcards.system} {input.german:q} {output.text:q}"
            " {output.details:q} {params.parts:q} {params.tuned:q} 2> {log:q}"

    rule package_translator:
        input:
            parts=TRANSLATOR_PARTS.values(),
            tuned=TRANSLATION_PATHS.tuned(),
        output:
            translator=directory(TRANSLATOR),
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
            code=code("clausewise.cli.translate:package"),
            parts=lambda w: part_options(TRANSLATOR_PARTS),
            tuned=lambda w, input: repeated("--tuned", input.tuned),
        shell:
            "clausewise step package-translator {output.translator:q} {params.parts:q}"
            " {params.tuned:q} 2> {log:q}"
