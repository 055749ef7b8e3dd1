from clausewise.workflow.aep import ABLATED, STANDARD, AepPaths
from clausewise.workflow.options import repeated

AEP, AEP_PATHS = config["aep"], AepPaths(config)

if TRANSLATES:
    AEP_BITEXT = {
        part: {
            "english": bitext_trees("de", "en", part),
            "german": bitext_trees("de", "de", part),
            "links": bitext_links("de", "grow-diag-final-and", part),
        }
        for part in ("train", "dev")
    }
    DEFAULT_TARGETS.extend(table_files("table_aep"))
    REPORT_TABLES.append("table_aep")
    ABLATION_TARGETS.extend(table_files("ablations_aep"))
    OPTIONAL_TABLES.append("ablations_aep")

    rule train_clause_order:
        input:
            **AEP_BITEXT["train"],
        output:
            model=directory(AEP_PATHS.part("clause-order")),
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
            code=code("clausewise.cli.aep:train_clause_order"),
            passes=AEP["order_passes"],
            seed=config["seed"],
        shell:
            "clausewise step train-clause-order {input.english:q} {input.german:q} {input.links:q}"
            " {output.model:q} --passes {params.passes} --seed {params.seed} 2> {log:q}"

    rule train_aeps:
        input:
            **AEP_BITEXT["train"],
            monolingual=MONOLINGUAL,
        output:
            models=[directory(folder) for folder in AEP_PATHS.models(STANDARD)],
        log:
            log_path("train_aeps"),
        benchmark:
            benchmark_path("train_aeps")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(800, 25),
            runtime=scaled(10, 0.2),
        params:
            code=code("clausewise.cli.aep:train_aeps"),
            models=lambda w, output: AEP_PATHS.options(output.models),
            monolingual=lambda w, input: repeated("--monolingual", input.monolingual),
            without=repeated("--without", AEP["without"]),
            beam=AEP["beam"],
            passes=AEP["passes"],
            seed=config["seed"],
        shell:
            "clausewise step train-aeps {input.english:q} {input.german:q} {input.links:q}"
            " {params.models:q} {params.monolingual:q} {params.without} --beam {params.beam}"
            " --passes {params.passes} --seed {params.seed} 2> {log:q}"

    use rule train_aeps as train_ablated_aeps with:
        output:
            models=[directory(folder) for folder in AEP_PATHS.models(ABLATED)],
        log:
            log_path("train_ablated_aeps"),
        benchmark:
            benchmark_path("train_ablated_aeps")

    rule train_reranker:
        input:
            **AEP_BITEXT["dev"],
            model=AEP_PATHS.model("slides"),
            language_model=AEP_PATHS.part("language-model"),
            phrase_table=AEP_PATHS.part("phrase-table@original"),
            weights=AEP_PATHS.system_file("phrase"),
        output:
            model=directory(AEP_PATHS.part("aep-slides")),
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
            code=code("clausewise.cli.aep:train_reranker"),
            n_best=AEP["modifier_n_best"],
        shell:
            "clausewise step train-reranker {input.english:q} {input.german:q} {input.links:q}"
            " {output.model:q} --model {input.model:q} --language-model {input.language_model:q}"
            " --phrase-table {input.phrase_table:q} --weights {input.weights:q}"
            " --n-best {params.n_best} 2> {log:q}"

    rule table_aep:
        input:
            **AEP_BITEXT["dev"],
            models=AEP_PATHS.models(STANDARD),
        output:
            table=table_files("table_aep"),
        log:
            log_path("table_aep"),
        benchmark:
            benchmark_path("table_aep")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(600, 3),
            runtime=scaled(5),
        params:
            code=code("clausewise.cli.aep:table_aep"),
            models=lambda w, input: AEP_PATHS.options(input.models),
        shell:
            "clausewise step table-aep {input.english:q} {input.german:q} {input.links:q}"
            " {output.table[0]:q} {params.models:q} 2> {log:q}"

    use rule table_aep as ablations_aep with:
        input:
            **AEP_BITEXT["dev"],
            models=AEP_PATHS.models(STANDARD + ABLATED),
        output:
            table=table_files("ablations_aep"),
        log:
            log_path("ablations_aep"),
        benchmark:
            benchmark_path("ablations_aep")
