from clausewise.workflow import corpora

# On one machine the checks go first and take every core, so bad input stops the run before any
# long job has started.
CHECKS_FIRST = 100
CHECK_THREADS = 2 if ON_CLUSTER else (workflow.resource_settings.cores or 1)

for number, (name, files) in enumerate(corpora.pending_downloads(PATHS).items(), 1):

    rule:
        name:
            f"download_{number}"
        output:
            files,
        log:
            log_path(f"download.{number}"),
        benchmark:
            benchmark_path(f"download.{number}")
        priority: CHECKS_FIRST
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1500,
            runtime=240,
        params:
            options=corpora.download_options(PATHS, name, files),
            config=lambda w: json.dumps(config),
        shell:
            # The checks at the start of the run could not read these files.
            "clausewise step download {params.options} 2> {log:q};"
            " clausewise step check-corpora {params.config:q} 2>> {log:q}"


rule import_roles:
    input:
        files=existing(lambda w: PATHS.role_files(w.language, w.part)),
    output:
        corpus=given_roles("{language}", "{part}"),
        summary=PATHS.summary("roles", "{language}", "{part}"),
    log:
        log_path("import_roles", "language", "part"),
    benchmark:
        benchmark_path("import_roles", "language", "part")
    priority: CHECKS_FIRST
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 60),
        runtime=scaled(5, 0.05),
    params:
        code=code("clausewise.cli.corpus:import_roles"),
        stamps=lambda w: PATHS.stamps(PATHS.role_files(w.language, w.part)),
        options=lambda w: corpora.role_options(PATHS, w.language, w.part),
    shell:
        "clausewise step import-roles {input.files:q} {params.options}"
        " --output {output.corpus:q} --summary {output.summary:q} 2> {log:q}"


for language, parts in PATHS.bitexts.items():
    for part in parts:

        rule:
            name:
                f"import_bitext_{language.replace('-', '_')}_{part}"
            input:
                existing(PATHS.bitext_files(language, part).values()),
            output:
                **corpora.bitext_outputs(PATHS, language, part),
            log:
                log_path(f"import_bitext.{language}.{part}"),
            benchmark:
                benchmark_path(f"import_bitext.{language}.{part}")
            priority: CHECKS_FIRST
            conda:
                ENVIRONMENT
            threads: CHECK_THREADS if part == "train" else 1
            resources:
                mem_mb=scaled(600, 30, most_input_mb=corpora.slice_megabytes(parts[part])),
                runtime=scaled(5, 0.05),
            params:
                code=code("clausewise.cli.corpus:import_bitext"),
                stamps=PATHS.stamps(PATHS.bitext_files(language, part).values()),
                options=corpora.bitext_options(PATHS, language, part),
            shell:
                "clausewise step import-bitext {params.options} 2> {log:q}"


for name, (imported, files) in corpora.texts_to_import(PATHS).items():

    rule:
        name:
            f"import_{name}"
        input:
            files=existing(files),
        output:
            text=imported,
        log:
            log_path(f"import_text.{name}"),
        benchmark:
            benchmark_path(f"import_text.{name}")
        priority: CHECKS_FIRST
        conda:
            ENVIRONMENT
        threads: 1 if ON_CLUSTER else CHECK_THREADS
        resources:
            mem_mb=scaled(600, 30),
            runtime=scaled(5, 0.05),
        params:
            code=code("clausewise.cli.corpus:import_text"),
            stamps=PATHS.stamps(files),
        shell:
            "clausewise step import-text {input.files:q} --output {output.text:q} 2> {log:q}"


rule sentence_text:
    input:
        trees=lambda w: bitext_trees(w.language, w.side, w.part),
    output:
        text=str(RESULTS / "corpora/text/{language}/{part}.{side}.txt"),
    log:
        log_path("sentence_text", "language", "part", "side"),
    benchmark:
        benchmark_path("sentence_text", "language", "part", "side")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 20),
        runtime=scaled(5, 0.02),
    params:
        code=code("clausewise.cli.corpus:sentence_text"),
    shell:
        "clausewise step sentence-text {input.trees:q} --output {output.text:q} 2> {log:q}"


rule corpora:
    input:
        DATA_SUMMARIES,
        [imported for imported, _ in corpora.texts_to_import(PATHS).values()],
