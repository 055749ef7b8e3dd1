from clausewise.translation.choice import needs_classes
from clausewise.translation.recipes import SYSTEMS, VERSIONS

PORTIONS = ("train", "tuning", "scoring", "whole")
UNSEEN = [PAIR.words(portion, "target") for portion in ("tuning", "scoring")]


wildcard_constraints:
    pair=one_of(TRANSLATION.pairs),
    system=one_of([*SYSTEMS, *TRANSLATION.ablations]),


rule prepare_pair:
    input:
        train=of_pair(lambda pair, w: pair.sides("train")),
        dev=of_pair(lambda pair, w: pair.sides("dev")),
        links=of_pair(lambda pair, w: pair.user_links()),
    output:
        portions=[file for portion in PORTIONS for file in PAIR.portion(portion)],
    log:
        log_path("prepare_pair", "pair"),
    benchmark:
        benchmark_path("prepare_pair", "pair")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(600, 25),
        runtime=scaled(5, 0.05),
    params:
        **step(
            "translation.prepare_pair",
            select(methods.Seeded, CONFIG),
            flip_links=of_pair(lambda pair, w: pair.links_are_flipped()),
            has_test=of_pair(lambda pair, w: pair.is_scored),
        ),
    shell:
        STEP


rule link_pair:
    input:
        lambda w: require([ALIGNMENT.fast_align]),
        train=PAIR.portion("train"),
    output:
        links=PAIR.links(),
    log:
        log_path("link_pair", "pair"),
    benchmark:
        benchmark_path("link_pair", "pair")
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(600, 15),
        runtime=scaled(5, 1 if ALIGNMENT.fast_align else 0.07),
    params:
        **step(
            "translation.link_pair",
            ALIGNMENT,
            given=of_pair(lambda pair, w: bool(pair.user_links())),
        ),
    shell:
        STEP


rule train_target:
    input:
        existing(of_pair(lambda pair, w: pair.arpa())),
        target=PAIR.words("train", "target"),
        monolingual=of_pair(lambda pair, w: pair.monolingual()),
        unseen=UNSEEN,
    output:
        models=[directory(PAIR.part(name)) for name in ("language-model", "true-caser")],
    log:
        log_path("train_target", "pair"),
    benchmark:
        benchmark_path("train_target", "pair")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500, 25),
        runtime=scaled(5, 0.05),
    params:
        **step(
            "translation.train_target",
            of_pair(lambda pair, w: pair.language_model_settings()),
            classes=of_pair(lambda pair, w: needs_classes(pair.settings())),
        ),
    shell:
        STEP


rule train_phrases:
    input:
        bitext=PAIR.aligned(),
        sample=PAIR.words("tuning", "target"),
    output:
        table=directory(PAIR.part("phrase-table@{version}")),
    log:
        log_path("train_phrases", "pair", "version"),
    benchmark:
        benchmark_path("train_phrases", "pair", "version")
    wildcard_constraints:
        version=one_of(VERSIONS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(700, 23),
        runtime=scaled(5, 1.1 if ALIGNMENT.fast_align else 0.2),
    params:
        **step(
            "translation.train_phrases",
            of_pair(lambda pair, w: pair.settings().of_tables()),
            version=lambda w: w.version,
        ),
    shell:
        STEP


rule tune_system:
    input:
        of_pair(lambda pair, w: pair.parts(w.system).values()),
        source=PAIR.words("tuning", "source"),
        target=PAIR.words("tuning", "target"),
        tuned=of_pair(lambda pair, w: pair.tuned_before(w.system)),
    output:
        system=PAIR.weights("{system}"),
    log:
        log_path("tune_system", "pair", "system"),
    benchmark:
        benchmark_path("tune_system", "pair", "system")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1700, 1),
        runtime=scaled(5 + 3 * CONFIG.translation.tuning.rounds),
    params:
        **step(
            "translation.tune_system",
            of_pair(lambda pair, w: pair.tuning_settings(w.system)),
            name=lambda w: w.system,
            parts=of_pair(lambda pair, w: pair.parts(w.system)),
        ),
    shell:
        STEP


# The main pair's results have names without the pair.
for suffix, wildcards, folder, model in (
    ("", [], "translations", "models/translator"),
    ("_of_pair", ["pair"], "translations/{pair}", "models/translators/{pair}"),
)[: 2 * bool(TRANSLATION.pairs)]:

    rule:
        name:
            f"translate_test{suffix}"
        input:
            of_pair(lambda pair, w: pair.parts(w.system).values()),
            source=of_pair(lambda pair, w: pair.source("test")),
            tuned=of_pair(lambda pair, w: pair.tuned(w.system)),
            glossary=existing(of_pair(lambda pair, w: pair.glossary())),
            retraining=of_pair(lambda pair, w: pair.retraining()),
        output:
            text=RESULTS / folder / "{system}.test.txt",
            details=RESULTS / folder / "{system}.test.jsonl",
        log:
            log_path("translate_test", *wildcards, "system"),
        benchmark:
            benchmark_path("translate_test", *wildcards, "system")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(1200, 1),
            runtime=scaled(15),
        params:
            **step(
                "translation.translate_test",
                of_pair(lambda pair, w: pair.settings()),
                name=lambda w: w.system,
                parts=of_pair(lambda pair, w: pair.parts(w.system)),
            ),
        shell:
            STEP

    rule:
        name:
            f"package_translator{suffix}"
        input:
            existing(of_pair(lambda pair, w: pair.packaged_parts(translator_targets()).values())),
            tuned=of_pair(lambda pair, w: pair.tuned(*pair.packaged(translator_targets()))),
            glossary=existing(of_pair(lambda pair, w: pair.glossary())),
            scoring=of_pair(lambda pair, w: pair.portion("scoring")),
            retraining=of_pair(lambda pair, w: pair.retraining()),
        output:
            translator=directory(RESULTS / model),
        log:
            log_path("package_translator", *wildcards),
        benchmark:
            benchmark_path("package_translator", *wildcards)
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(1200, 1),
            runtime=scaled(15, 0.001),
        params:
            **step(
                "translation.package_translator",
                of_pair(lambda pair, w: pair.settings()),
                names=of_pair(lambda pair, w: pair.packaged(translator_targets())),
                parts=of_pair(lambda pair, w: pair.packaged_parts(translator_targets())),
            ),
        shell:
            STEP
