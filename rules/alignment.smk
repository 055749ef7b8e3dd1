import re

FAST_ALIGN = config["alignment"]["fast_align"]
ALIGNER = str(RESULTS / "models" / "aligners" / "{language}")


rule train_aligner:
    input:
        english=lambda w: bitext_trees(w.language, "en"),
        other=lambda w: bitext_trees(w.language, w.language),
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
        code=code("clausewise.cli.align:train"),
        model=config["alignment"]["model"],
    shell:
        "clausewise step train-aligner {input.english:q} {input.other:q} {output.aligner:q}"
        " --model {params.model} --threads {threads} 2> {log:q}"


rule link_words:
    input:
        english=lambda w: bitext_trees(w.language, "en", w.part),
        other=lambda w: bitext_trees(w.language, w.language, w.part),
        aligner=lambda w: [] if FAST_ALIGN and w.part == "train" else ALIGNER.format(**w),
    output:
        intersection=bitext_links("{language}", "intersection", "{part}"),
        grown=bitext_links("{language}", "grow-diag-final-and", "{part}"),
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
        code=code("clausewise.cli.align:link_words"),
        linker=lambda w, input: (
            ["--aligner", input.aligner] if input.aligner else ["--fast-align", FAST_ALIGN]
        ),
    shell:
        "clausewise step link-words {input.english:q} {input.other:q} {output.intersection:q}"
        " {output.grown:q} {params.linker:q} --threads {threads} 2> {log:q}"


if with_links := [re.escape(language) for language in BITEXT_LANGUAGES if user_links(language)]:

    ruleorder: import_links > link_words

    rule import_links:
        input:
            english=lambda w: bitext_trees(w.language, "en"),
            other=lambda w: bitext_trees(w.language, w.language),
            links=lambda w: user_links(w.language),
        output:
            intersection=bitext_links("{language}", "intersection"),
            grown=bitext_links("{language}", "grow-diag-final-and"),
        log:
            log_path("import_links", "language"),
        benchmark:
            benchmark_path("import_links", "language")
        wildcard_constraints:
            language="|".join(with_links),
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(400, 10),
            runtime=scaled(5, 0.01),
        params:
            code=code("clausewise.cli.align:import_links"),
        shell:
            "clausewise step import-links {input.english:q} {input.other:q} {input.links:q}"
            " {output.intersection:q} {output.grown:q} 2> {log:q}"
