# A user's text, parsed in shards. Parsed shards stay until all are there to be joined.


localrules:
    split_text,
    join_shards,


checkpoint split_text:
    input:
        lambda wildcards: user_file(text_file(wildcards.text)),
    output:
        shards=directory("results/{corpus}/data/texts/{text}"),
    log:
        "results/{corpus}/logs/split-{text}.log",
    conda:
        "../envs/amrpipe.yaml"
    params:
        lines=CONFIG.lines_per_shard,
    shell:
        "amrpipe stage --log {log} split-text -- {input:q} {output} {params.lines}"


rule parse_shard:
    input:
        model="results/{corpus}/{variant}/seed-1/model",
        shards="results/{corpus}/data/texts/{text}",
    output:
        temp("results/{corpus}/{variant}/parsed/{text}.shards/{shard}.amr"),
    log:
        "results/{corpus}/logs/parse-{variant}-{text}/{shard}.log",
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=6000,
        runtime=120,
    params:
        source=lambda wildcards: portable(text_file(wildcards.text)),
    shell:
        "amrpipe stage --log {log} parse-shard {input.model} {input.shards}/{wildcards.shard}.txt"
        " {output} --source={params.source:q} --threads {threads}"


rule join_shards:
    input:
        # Named here, the model is trained alongside the split and shows in a dry run.
        model="results/{corpus}/{variant}/seed-1/model",
        text="results/{corpus}/data/texts/{text}",
        parsed=parsed_shards,
    output:
        "results/{corpus}/{variant}/parsed/{text}.amr",
    log:
        "results/{corpus}/logs/join-{variant}-{text}.log",
    conda:
        "../envs/amrpipe.yaml"
    shell:
        "amrpipe stage --log {log} join-shards {output} {input.parsed}"
