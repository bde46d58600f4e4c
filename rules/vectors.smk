# Frozen word vectors, computed once for all variants and seeds.


rule encode:
    input:
        unpack(prepared("vectors", "annotate")),
        vector_sources,
    output:
        directory("results/{corpus}/data/vectors-{key}"),
    log:
        "results/{corpus}/logs/vectors-{key}.log",
    benchmark:
        "results/{corpus}/logs/vectors-{key}.tsv"
    conda:
        "../envs/amrpipe.yaml"
    threads: 4
    resources:
        mem_mb=by_size(6000, 16000),
        runtime=by_size(60, 360),
    params:
        settings=settings_json("vectors"),
    shell:
        "amrpipe stage --log {log} encode {input.annotate} {output} --threads {threads}"
        " --settings {params.settings:q}"
