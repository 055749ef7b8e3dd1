from clausewise.aep import variants
from clausewise.translation.recipes import BASELINE

if PATHS.translates:

    rule train_clause_order:
        input:
            bitext=TRANSLATION.bitext("train"),
        output:
            model=directory(TRANSLATION.part("clause-order")),
        log:
            log_path("train_clause_order"),
        benchmark:
            benchmark_path("train_clause_order")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(600, 19),
            runtime=scaled(5, 0.05),
        params:
            **step(
                "translation.train_clause_order", select(methods.OrderTraining, CONFIG.aep, CONFIG)
            ),
        shell:
            STEP

    for name, trained in (
        *TRANSLATION.standard_aeps().items(),
        ("train_ablated_aeps", variants.ABLATIONS),
    ):

        rule:
            name:
                name
            input:
                bitext=TRANSLATION.bitext("train"),
                monolingual=PATHS.monolingual(),
            output:
                models=[directory(folder) for folder in TRANSLATION.aep_models(trained)],
            log:
                log_path(name),
            benchmark:
                benchmark_path(name)
            conda:
                ENVIRONMENT
            resources:
                mem_mb=scaled(800, 25),
                runtime=scaled(10, 0.2),
            params:
                **step(
                    "translation.train_aeps",
                    select(methods.AepSettings, CONFIG.aep, CONFIG),
                    variants=trained,
                ),
            shell:
                STEP

    rule train_reranker:
        input:
            bitext=TRANSLATION.bitext("dev"),
            aep_model=TRANSLATION.aep_models([variants.SLIDES])[0],
            baseline=[
                TRANSLATION.part("language-model"),
                TRANSLATION.part("phrase-table@original"),
                TRANSLATION.weights(BASELINE),
            ],
        output:
            model=directory(TRANSLATION.part("aep-slides")),
        log:
            log_path("train_reranker"),
        benchmark:
            benchmark_path("train_reranker")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(1200, 1),
            runtime=scaled(10),
        params:
            **step("translation.train_reranker", select(methods.Reranking, CONFIG.aep)),
        shell:
            STEP
