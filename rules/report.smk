from clausewise.workflow import report as reporting

try:
    SHOWN_TABLES = REPORT_TABLES + reporting.requested_tables(PATHS, OPTIONAL_TABLES)
except ClausewiseError as error:
    sys.exit(f"error: {error}")
REPORT_SOURCES = reporting.report_sources(PATHS, SHOWN_TABLES, ROLE_DETAILS, REPORT_INPUTS)


def results_page_sources():
    # The targets are known only after the rule files have been read.
    built = reporting.built_tables(PATHS, OPTIONAL_TABLES, workflow.dag_settings.targets)
    return reporting.results_page_sources(PATHS, SHOWN_TABLES + built, REPORT_INPUTS)


if "role_scores" in REPORT_INPUTS:

    rule figure4:
        input:
            scores=ROLE_CURVES,
        output:
            svg=report(RESULTS / "figures/figure4.svg", category="Figures"),
            pdf=RESULTS / "figures/figure4.pdf",
        log:
            log_path("figure4"),
        benchmark:
            benchmark_path("figure4")
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scaled(500),
            runtime=scaled(5),
        params:
            code=code("clausewise.cli.report:learning_curves"),
            synthetic="--synthetic" if SYNTHETIC else "--no-synthetic",
        shell:
            "clausewise step learning-curves {input.scores:q} {output:q} {params.synthetic}"
            " 2> {log:q}"

    DEFAULT_TARGETS.extend(rules.figure4.output)


rule report:
    input:
        sources=reporting.input_files(REPORT_SOURCES),
        # The page gives the time and memory of the whole default run.
        run=reporting.awaited(DEFAULT_TARGETS),
    output:
        page=report(RESULTS / "report.html", category="Report"),
    log:
        log_path("report"),
    benchmark:
        benchmark_path("report")
    # After any other targets that are ready, so that it has their times too.
    priority: -1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scaled(600, 20),
        runtime=scaled(5, 0.1),
    params:
        code=code("clausewise.cli.report:report"),
        manifest=lambda wildcards: reporting.manifest(PATHS, REPORT_SOURCES),
    shell:
        "clausewise step report {params.manifest:q} -o {output.page:q} 2> {log:q}"


DEFAULT_TARGETS.extend(rules.report.output)


rule results_page:
    input:
        sources=lambda wildcards: reporting.input_files(results_page_sources()),
        run=reporting.awaited(DEFAULT_TARGETS),
    output:
        page=RESULTS / "results.md",
    log:
        log_path("results_page"),
    benchmark:
        benchmark_path("results_page")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=code("clausewise.cli.report:results_page"),
        manifest=lambda wildcards: reporting.manifest(PATHS, results_page_sources()),
    shell:
        "clausewise step results-page {params.manifest:q} -o {output.page:q} 2> {log:q}"
