# All metrics on dev and test: for each seed, and as a mean.


localrules:
    average_seeds,


rule score:
    input:
        scored_files,
    output:
        "results/{corpus}/{variant}/seed-{seed}/scores.json",
    log:
        "results/{corpus}/logs/score-{variant}-seed-{seed}.log",
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=by_size(30, 120),
    shell:
        "amrpipe stage --log {log} score {wildcards.corpus} {wildcards.variant}"
        " results/{wildcards.corpus}/data {output}"


rule average_seeds:
    input:
        seed_scores,
    output:
        "results/{corpus}/{variant}/scores.json",
    log:
        "results/{corpus}/logs/average-{variant}.log",
    conda:
        "../envs/amrpipe.yaml"
    shell:
        "amrpipe stage --log {log} average {output} {input}"
