# Graphs packed into word-sized nodes, with each rule's count and the round-trip figures.


rule recategorize:
    input:
        unpack(prepared("pack", "annotate")),
        word_lists("pack"),
    output:
        directory("results/{corpus}/data/pack-{key}"),
    log:
        "results/{corpus}/logs/pack-{key}.log",
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=by_size(2000, 8000),
        runtime=by_size(30, 120),
    params:
        settings=settings_json("pack"),
    shell:
        "amrpipe stage --log {log} recategorize {input.corpus} {input.annotate} {output}"
        " --settings {params.settings:q}"
