from clausewise.workflow.evaluation import all_translations, named, own_translations

if TRANSLATES:
    try:
        SCORED = all_translations(PATHS, TRANSLATION_SYSTEMS)
    except ClausewiseError as error:
        sys.exit(f"error: {error}")
    DETAILS = own_translations(PATHS, TRANSLATION_SYSTEMS, "jsonl")
    ABLATED = own_translations(PATHS, ["best", "best-no-clauses", *ABLATION_SYSTEMS])
    JUDGED = {system: SCORED[system] for system in config["evaluation"]["human_systems"]}
    SHEET, KEY = (RESULTS / "human_eval" / name for name in ("sheet.csv", "key.json"))

    rule table_bleu:
        input:
            reference=bitext_text("de", "en", "test"),
            translations=list(SCORED.values()),
            details=list(DETAILS.values()),
        output:
            table=table_files("table_bleu"),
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
            code=code("clausewise.cli.evaluation:table_bleu"),
            systems=named(SCORED),
            options=named(DETAILS, "--details") + ["--synthetic"] * SYNTHETIC,
            seed=config["seed"],
        shell:
            "clausewise step table-bleu {input.reference:q} {params.systems:q} {params.options:q}"
            " --seed {params.seed} --output {output.table[0]:q} 2> {log:q}"

    rule ablations_translation:
        input:
            reference=bitext_text("de", "en", "test"),
            translations=list(ABLATED.values()),
        output:
            table=table_files("ablations_translation"),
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
            code=code("clausewise.cli.evaluation:translation_ablations"),
            systems=named(ABLATED),
            options=["--synthetic"] * SYNTHETIC,
            seed=config["seed"],
        shell:
            "clausewise step translation-ablations {input.reference:q} {params.systems:q}"
            " {params.options} --seed {params.seed} --output {output.table[0]:q} 2> {log:q}"

    rule human_eval:
        input:
            source=bitext_text("de", "de", "test"),
            reference=bitext_text("de", "en", "test"),
            translations=list(JUDGED.values()),
        output:
            touch(RESULTS / "human_eval" / ".drawn"),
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
            code=code("clausewise.cli.evaluation:sheet"),
            systems=named(JUDGED),
            files=lambda w: [f"--output={SHEET}", f"--key={KEY}"],
            sentences=config["evaluation"]["human_sentences"],
            seed=config["seed"],
        shell:
            "clausewise evaluate sheet {input.source:q} {input.reference:q} {params.systems:q}"
            " --sentences {params.sentences} --seed {params.seed}"
            " {params.files:q} 2> {log:q}"

    DEFAULT_TARGETS.extend([*rules.table_bleu.output, *rules.human_eval.output])
    ABLATION_TARGETS.extend(rules.ablations_translation.output)
    REPORT_TABLES.append("table_bleu")
    OPTIONAL_TABLES.append("ablations_translation")
    REPORT_INPUTS["translations"] = SCORED
