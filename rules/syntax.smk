from clausewise.workflow import syntax
from clausewise.workflow.options import repeated
from clausewise.workflow.roles import one_of

PARSING = config["parsing"]
SHARDS = RESULTS / "corpora/shards/{language}/{name}"


# Local, so that compute nodes need no network and no two jobs download at once.
rule fetch_stanza:
    output:
        model=directory(syntax.stanza_folder(PATHS, "{language}")),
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
        code=code("clausewise.cli.parse:fetch_stanza"),
    shell:
        "clausewise step fetch-stanza {wildcards.language:q} --output {output.model:q} 2> {log:q}"


rule teacher_trees:
    input:
        model=syntax.stanza_folder(PATHS, "{language}"),
        texts=lambda w: PATHS.parser_texts(w.language),
    output:
        trees=syntax.teacher_treebank(PATHS, "{language}"),
    log:
        log_path("teacher_trees", "language"),
    benchmark:
        benchmark_path("teacher_trees", "language")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(6000, 4),
        runtime=scaled(10 + PARSING["teacher_lines"] / 100),
        gpu=PARSING["gpus"],
    params:
        code=code("clausewise.cli.parse:teach"),
        lines=PARSING["teacher_lines"],
        seed=config["seed"],
    shell:
        "clausewise parser teach {input.texts:q} --model {input.model:q} --lines {params.lines}"
        " --seed {params.seed} --output {output.trees:q} 2> {log:q}"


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
        language=one_of(PATHS.trained_parsers()),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(3000, 4),
        runtime=scaled(10 + PARSING["max_training_words"] / 200_000),
    params:
        code=code("clausewise.cli.parse:train"),
        texts=lambda w, input: repeated("--text", input.texts),
        held_out=lambda w, input: repeated("--leave-out", input.held_out),
        passes=PARSING["max_passes"],
        words=PARSING["max_training_words"],
        seed=config["seed"],
    shell:
        "clausewise parser train {input.trees:q} {params.texts:q} {params.held_out:q}"
        " --max-passes {params.passes} --max-training-words {params.words} --seed {params.seed}"
        " --output {output.model:q} 2> {log:q}"


checkpoint split_text:
    input:
        text=raw_text("{language}", "{name}"),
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
        code=code("clausewise.cli.parse:split_text"),
        lines=PARSING["shard_lines"],
    shell:
        "clausewise step split-text {input.text:q} --lines {params.lines}"
        " --output {output.shards:q} 2> {log:q}"


rule parse_shard:
    input:
        model=lambda w: syntax.parser_folder(PATHS, w.language),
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
        mem_mb=syntax.by_parser(PATHS, stanza=scaled(6000, 50), trained=scaled(600, 10)),
        runtime=syntax.by_parser(PATHS, stanza=scaled(10, 60), trained=scaled(5, 0.3)),
        gpu=lambda w: PARSING["gpus"] if syntax.parser_kind(PATHS, w.language) == "stanza" else 0,
    params:
        code=code("clausewise.cli.parse:parse_shard"),
    shell:
        "clausewise step parse-shard {input.model:q} {input.text:q} --output {output.trees:q}"
        " 2> {log:q}"


rule join_shards:
    input:
        shards=lambda w: syntax.parsed_shards(syntax.shard_folder(checkpoints, w)),
    output:
        trees=parsed_text("{language}", "{name}"),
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
        code=code("clausewise.cli.parse:join_shards"),
    shell:
        "clausewise step join-shards {input.shards:q} --output {output.trees:q} 2> {log:q}"


rule reparse_roles:
    input:
        model=lambda w: syntax.parser_folder(PATHS, w.language),
        corpus=given_roles("{language}", "{part}"),
    output:
        corpus=reparsed_roles("{language}", "{part}"),
    log:
        log_path("reparse_roles", "language", "part"),
    benchmark:
        benchmark_path("reparse_roles", "language", "part")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=syntax.by_parser(PATHS, stanza=scaled(6000, 50), trained=scaled(600, 15)),
        runtime=syntax.by_parser(PATHS, stanza=scaled(10, 60), trained=scaled(5, 0.3)),
        gpu=lambda w: PARSING["gpus"] if syntax.parser_kind(PATHS, w.language) == "stanza" else 0,
    params:
        code=code("clausewise.cli.parse:parse"),
    shell:
        "clausewise parse {input.corpus:q} --model {input.model:q} --threads {threads}"
        " --output {output.corpus:q} 2> {log:q}"
