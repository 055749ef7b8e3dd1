from clausewise.demo.layout import DEMO_FILES

if SYNTHETIC:

    rule demo_data:
        output:
            files=[DATA / name for name in DEMO_FILES],
        log:
            log_path("demo_data"),
        benchmark:
            benchmark_path("demo_data")
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            code=code("clausewise.cli.demo:demo"),
            folder=lambda wildcards: str(DATA),
            seed=config["seed"],
        shell:
            "clausewise demo {params.folder:q} --seed {params.seed} 2> {log:q}"
