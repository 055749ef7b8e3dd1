if ROLES.measured:

    rule figure4:
        input:
            scores=RESULTS / "tables/role_curves.tsv",
        output:
            svg=report(RESULTS / "figures/figure4.svg", category="Figures"),
            pdf=RESULTS / "figures/figure4.pdf",
        log:
            log_path("figure4"),
        benchmark:
            benchmark_path("figure4")
        conda:
            ENVIRONMENT
        resources:
            mem_mb=scaled(500),
            runtime=scaled(5),
        params:
            **step("tables.learning_curves", IDENTITY),
        shell:
            STEP


# After any other targets that are ready, so that it has their times too.
rule report:
    input:
        TARGETS.page_inputs(TARGETS.report_sources()),
    output:
        page=report(RESULTS / "report.html", category="Report"),
    log:
        log_path("report"),
    benchmark:
        benchmark_path("report")
    priority: -1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(600, 20),
        runtime=scaled(5, 0.1),
    params:
        **step("tables.report", run=TARGETS.manifest(TARGETS.report_sources())),
    shell:
        STEP


rule results_page:
    input:
        lambda w: TARGETS.page_inputs(TARGETS.results_page_sources(asked())),
        rules.report.output,
    output:
        page=RESULTS / "results.md",
    log:
        log_path("results_page"),
    benchmark:
        benchmark_path("results_page")
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **step(
            "tables.results_page",
            run=lambda w: TARGETS.manifest(TARGETS.results_page_sources(asked())),
        ),
    shell:
        STEP
