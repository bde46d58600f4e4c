# A corpus's files become checked Parquet tables, and gold files to score against.


rule ingest:
    input:
        corpus_files,
    output:
        corpus=directory("results/{corpus}/data/corpus"),
        dev="results/{corpus}/data/dev.gold.amr",
        test="results/{corpus}/data/test.gold.amr",
    log:
        "results/{corpus}/logs/ingest.log",
    wildcard_constraints:
        corpus=WITH_TEST,
    conda:
        "../envs/amrpipe.yaml"
    resources:
        mem_mb=by_size(1000, 4000),
        runtime=30,
    params:
        layout=corpus_layout,
    shell:
        "amrpipe stage --log {log} ingest {wildcards.corpus} {output.corpus}"


use rule ingest as ingest_without_test with:
    output:
        corpus=directory("results/{corpus}/data/corpus"),
        dev="results/{corpus}/data/dev.gold.amr",
    wildcard_constraints:
        corpus=WITHOUT_TEST,
