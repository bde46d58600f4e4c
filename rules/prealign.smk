# Fixed alignments for the baseline: JAMR's rules, or the files that `alignments` names.


rule prealign:
    input:
        unpack(prepared("prealign", "annotate")),
        supplied=supplied_alignments,
    output:
        directory("results/{corpus}/data/prealign-{key}"),
    log:
        "results/{corpus}/logs/prealign-{key}.log",
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=by_size(2000, 8000),
        runtime=by_size(30, 120),
    shell:
        "amrpipe stage --log {log} prealign {input.corpus} {input.annotate} {output}"
        " -- {input.supplied:q}"


rule ldc_alignments:
    input:
        "results/{corpus}/data/corpus",
        corpus_files,
    output:
        "results/{corpus}/data/ldc-alignments.txt",
    log:
        "results/{corpus}/logs/ldc-alignments.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    shell:
        "amrpipe stage --log {log} ldc-alignments {wildcards.corpus} {output}"
