from clausewise.demo.layout import DEMO_FILES
from clausewise.workflow import corpora

# On one machine the imports go first and take every core, so bad input stops the run before any
# long job has started.
CHECKS_FIRST = 100
CHECK_THREADS = 2 if ON_CLUSTER else (workflow.resource_settings.cores or 1)


if CONFIG.synthetic:

    rule demo_data:
        output:
            [PATHS.data / name for name in DEMO_FILES],
        log:
            log_path("demo_data"),
        benchmark:
            benchmark_path("demo_data")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=500,
            runtime=5,
        params:
            **step("corpora.demo_data", select(methods.Seeded, CONFIG), folder=PATHS.data),
        shell:
            STEP


for number, (name, files) in enumerate(DOWNLOADS.pending.items(), 1):
    members = tuple(os.path.relpath(file, PATHS.data_path(name)) for file in files)
    download = CONFIG.downloads[name]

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
            mem_mb=500,
            runtime=240,
        params:
            **step(
                "corpora.download",
                replace(download, members=download.members and members),
                place=PATHS.data_path(name),
            ),
        shell:
            STEP


if not Path(PATHS.propbank).exists():

    rule download_propbank:
        output:
            PATHS.propbank,
        log:
            log_path("download.propbank"),
        benchmark:
            benchmark_path("download.propbank")
        priority: CHECKS_FIRST
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            mem_mb=500,
            runtime=60,
        params:
            **step("corpora.download_propbank"),
        shell:
            STEP


# The checks at the start of the run could not read these files. If the job that downloads them
# failed a check, Snakemake would delete them.
rule check_fetched:
    input:
        lambda w: list(map(ancient, DOWNLOADS.files[w.download])),
    output:
        receipt=DOWNLOADS.receipt("{download}"),
    log:
        log_path("check_fetched", "download"),
    benchmark:
        benchmark_path("check_fetched", "download")
    priority: CHECKS_FIRST
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1500,
        runtime=60,
    params:
        **step("corpora.check_corpora", config=CONFIG),
    shell:
        STEP


rule import_roles:
    input:
        checked_downloads(lambda w: PATHS.role_inputs(w.language, w.part)),
        existing(lambda w: PATHS.role_treebanks(w.language, w.part).values()),
        files=existing(lambda w: PATHS.role_files(w.language, w.part)),
    output:
        corpus=PATHS.given_roles("{language}", "{part}"),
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
        **step(
            "corpora.import_roles",
            lambda w: select(run_settings.RoleReading, PATHS.roles[w.language]),
            language=lambda w: w.language,
            part=lambda w: w.part,
            treebanks=lambda w: PATHS.role_treebanks(w.language, w.part),
        ),
        stamps=lambda w: PATHS.stamps(PATHS.role_inputs(w.language, w.part)),
    shell:
        STEP


for language, parts in PATHS.all_bitexts.items():
    for part, given in parts.items():
        files = PATHS.bitext_files(language, part)

        rule:
            name:
                f"import_bitext_{language.replace('-', '_')}_{part}"
            input:
                existing(files.values()),
                checked_downloads(files.values()),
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
                mem_mb=scaled(600, 30, most_input_mb=corpora.slice_megabytes(given)),
                runtime=scaled(5, 0.05),
            params:
                **step(
                    "corpora.import_bitext",
                    PATHS.bitext_reading(language, part),
                    files=files,
                    name=f"{PATHS.title(language)} bitext, {part}",
                ),
                stamps=PATHS.stamps(files.values()),
            shell:
                STEP


for name, (imported, files) in corpora.texts_to_import(PATHS).items():

    rule:
        name:
            f"import_{name}"
        input:
            checked_downloads(files),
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
            **step("corpora.import_text"),
            stamps=PATHS.stamps(files),
        shell:
            STEP


rule sentence_text:
    input:
        trees=lambda w: PATHS.bitext_trees(w.language, w.side, w.part),
    output:
        text=RESULTS / "corpora/text/{language}/{part}.{side}.txt",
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
        **step("corpora.sentence_text"),
    shell:
        STEP


rule corpora:
    input:
        PATHS.summaries(on_request=True),
        [imported for imported, _ in corpora.texts_to_import(PATHS).values()],
