from clausewise.workflow import syntax

SHARDS = RESULTS / "corpora/shards/{language}/{name}"
STANZA = RESULTS / "models/stanza/{language}"


# Local, so that compute nodes need no network and no two jobs download at once.
rule fetch_stanza:
    output:
        model=directory(STANZA),
    log:
        log_path("fetch_stanza", "language"),
    benchmark:
        benchmark_path("fetch_stanza", "language")
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(3000),
        runtime=scaled(60),
    params:
        **step("syntax.fetch_stanza", language=lambda w: w.language),
    shell:
        STEP


rule name_spacy:
    input:
        lambda w: require([PATHS.spacy_pipeline(w.language)]),
    output:
        model=directory(RESULTS / "models/spacy/{language}"),
    log:
        log_path("name_spacy", "language"),
    benchmark:
        benchmark_path("name_spacy", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1500),
        runtime=scaled(5),
    params:
        **step("syntax.name_spacy", pipeline=lambda w: PATHS.spacy_pipeline(w.language)),
        pipeline=lambda w: syntax.spacy_fingerprint(PATHS, w.language),
    shell:
        STEP


rule teacher_trees:
    input:
        model=STANZA,
        texts=lambda w: PATHS.parser_texts(w.language),
    output:
        trees=RESULTS / "corpora/teacher/{language}.parquet",
    log:
        log_path("teacher_trees", "language"),
    benchmark:
        benchmark_path("teacher_trees", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(6000, 4),
        runtime=scaled(10 + CONFIG.parsing.teacher_lines / 100),
        gpu=CONFIG.parsing.gpus,
    params:
        **step("syntax.teacher_trees", select(methods.Teaching, CONFIG.parsing, CONFIG)),
    shell:
        STEP


rule train_parser:
    input:
        trees=lambda w: syntax.training_trees(PATHS, w.language),
        texts=lambda w: PATHS.parser_texts(w.language),
        held_out=lambda w: syntax.held_out_roles(PATHS, w.language),
    output:
        model=directory(RESULTS / "models/parsers/{language}"),
    log:
        log_path("train_parser", "language"),
    benchmark:
        benchmark_path("train_parser", "language")
    wildcard_constraints:
        language=one_of(PATHS.parsed_by("trained", "distilled")),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(3000, 4),
        runtime=scaled(10 + CONFIG.parsing.max_training_words / 200_000),
    params:
        **step("syntax.train_parser", select(methods.ParserSettings, CONFIG.parsing, CONFIG)),
    shell:
        STEP


checkpoint split_text:
    input:
        text=PATHS.raw_text("{language}", "{name}"),
    output:
        shards=directory(SHARDS / "text"),
    log:
        log_path("split_text", "language", "name"),
    benchmark:
        benchmark_path("split_text", "language", "name")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(400, 4),
        runtime=scaled(5, 0.01),
    params:
        **step("syntax.split_text", select(methods.Shards, CONFIG.parsing)),
    shell:
        STEP


rule parse_shard:
    input:
        model=parser_of,
        text=lambda w: f"{syntax.shard_folder(checkpoints, w)}/{w.shard}.txt",
    output:
        trees=SHARDS / "trees/{shard}.parquet",
    log:
        log_path("parse_shard", "language", "name", "shard"),
    benchmark:
        benchmark_path("parse_shard", "language", "name", "shard")
    conda:
        ENVIRONMENT
    resources:
        **syntax.parsing_resources(PATHS, trained_mb_per_mb=10),
    params:
        **step("syntax.parse_shard"),
    shell:
        STEP


rule join_shards:
    input:
        # The shards are known only once the text is split, but a dry run must see the parser.
        parser_of,
        shards=lambda w: syntax.parsed_shards(syntax.shard_folder(checkpoints, w)),
    output:
        trees=PATHS.parsed_text("{language}", "{name}"),
    log:
        log_path("join_shards", "language", "name"),
    benchmark:
        benchmark_path("join_shards", "language", "name")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 15),
        runtime=scaled(5, 0.02),
    params:
        **step("syntax.join_shards"),
    shell:
        STEP


rule reparse_roles:
    input:
        model=parser_of,
        given=PATHS.given_roles("{language}", "{part}"),
    output:
        corpus=PATHS.reparsed_roles("{language}", "{part}"),
    log:
        log_path("reparse_roles", "language", "part"),
    benchmark:
        benchmark_path("reparse_roles", "language", "part")
    conda:
        ENVIRONMENT
    resources:
        **syntax.parsing_resources(PATHS, trained_mb_per_mb=15),
    params:
        **step("syntax.reparse_roles"),
    shell:
        STEP
