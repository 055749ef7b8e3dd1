from clausewise.aep import variants
from clausewise.translation.recipes import BASELINE

for name, trained in (
    *TRANSLATION.standard_aeps().items(),
    ("train_ablated_aeps", variants.ABLATIONS),
):

    rule:
        name:
            name
        input:
            bitext=PAIR.aligned(),
            monolingual=of_pair(lambda pair, w: pair.monolingual()),
            unseen=UNSEEN,
        output:
            models=[directory(folder) for folder in PAIR.aep_models(trained)],
        log:
            log_path(name, "pair"),
        benchmark:
            benchmark_path(name, "pair")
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


rule link_tuning:
    input:
        train=PAIR.portion("train"),
        unseen=PAIR.portion("tuning"),
    output:
        links=PAIR.links("tuning"),
    log:
        log_path("link_tuning", "pair"),
    benchmark:
        benchmark_path("link_tuning", "pair")
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(600, 11),
        runtime=scaled(5, 0.05),
    params:
        **step("translation.link_unseen", methods.Alignment(ALIGNMENT.model)),
    shell:
        STEP


rule train_reranker:
    input:
        of_pair(lambda pair, w: pair.parts(BASELINE).values()),
        bitext=PAIR.aligned("tuning"),
        aep_model=PAIR.aep_models([variants.SLIDES])[0],
        tuned=[PAIR.weights(BASELINE)],
    output:
        model=directory(PAIR.part("aep-slides")),
    log:
        log_path("train_reranker", "pair"),
    benchmark:
        benchmark_path("train_reranker", "pair")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1200, 1),
        runtime=scaled(10),
    params:
        **step(
            "translation.train_reranker",
            select(methods.Reranking, CONFIG.aep),
            parts=of_pair(lambda pair, w: pair.parts(BASELINE)),
        ),
    shell:
        STEP
