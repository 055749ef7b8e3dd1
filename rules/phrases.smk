from clausewise.workflow.options import repeated
from clausewise.workflow.translation import TranslationPaths, part_options

TRANSLATION, TRANSLATION_PATHS = config["translation"], TranslationPaths(config)
translation_part, system_weights = TRANSLATION_PATHS.part, TRANSLATION_PATHS.system_file


wildcard_constraints:
    german="(original|restructured|learnt)(-simplified)?",


if TRANSLATES:
    ARPA = TRANSLATION["language_model"]["arpa"]
    # Changed German gets its links in the way that the original German got them.
    if user_links("de"):
        LINK_ORIGIN = ["--own-links"]
    elif FAST_ALIGN:
        LINK_ORIGIN = ["--fast-align", FAST_ALIGN]
    else:
        LINK_ORIGIN = ["--aligner-model", config["alignment"]["model"]]

    rule train_english:
        input:
            trees=[bitext_trees("de", "en"), *MONOLINGUAL],
            arpa=data_path(ARPA) if ARPA else [],
        output:
            model=directory(translation_part("language-model")),
            caser=directory(translation_part("true-caser")),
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
            code=code("clausewise.cli.phrases:train_english"),
            order=TRANSLATION["language_model"]["order"],
            prune_from=TRANSLATION["language_model"]["prune_from"],
            arpa=lambda w, input: ["--arpa", input.arpa] if input.arpa else [],
        shell:
            "clausewise step train-english {input.trees:q} --model {output.model:q}"
            " --caser {output.caser:q} --order {params.order} --prune-from {params.prune_from}"
            " {params.arpa:q} 2> {log:q}"

    rule train_phrases:
        input:
            english=bitext_trees("de", "en"),
            german=bitext_trees("de", "de"),
            links=bitext_links("de", "grow-diag-final-and"),
            sample=bitext_trees("de", "en", "dev"),
            order=lambda w: TRANSLATION_PATHS.order_model(w.german),
        output:
            table=directory(translation_part("phrase-table@{german}")),
        log:
            log_path("train_phrases", "german"),
        benchmark:
            benchmark_path("train_phrases", "german")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(700, 23),
            runtime=scaled(5, 1.1 if "--fast-align" in LINK_ORIGIN else 0.1),
        params:
            code=code("clausewise.cli.phrases:train_phrases"),
            order=lambda w, input: repeated("--order-model", input.order),
            origin=LINK_ORIGIN,
            max_words=TRANSLATION["phrases"]["max_sentence_words"],
            max_length=TRANSLATION["phrases"]["max_length"],
            max_translations=TRANSLATION["phrases"]["max_translations"],
        shell:
            "clausewise step train-phrases {input.english:q} {input.german:q} {input.links:q}"
            " {output.table:q} --version {wildcards.german} {params.order:q} {params.origin:q}"
            " --sample {input.sample:q} --max-words {params.max_words}"
            " --max-length {params.max_length} --max-translations {params.max_translations}"
            " 2> {log:q}"
