# Training. Checkpoints are no outputs and metrics are logs, so both outlive a job that is killed.
#
# One thread each: small models gain little from more, and seeds and variants run side by side.
# `--set-threads train=8` gives more.


rule train:
    input:
        unpack(prepared("train", "annotate", "pack", "lexicon", "vectors")),
        starting_points,
    output:
        directory("results/{corpus}/{variant}/seed-{seed}/model"),
    log:
        messages="results/{corpus}/logs/train-{variant}-seed-{seed}.log",
        metrics="results/{corpus}/{variant}/seed-{seed}/metrics.jsonl",
    benchmark:
        "results/{corpus}/logs/train-{variant}-seed-{seed}.tsv"
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=by_size(6000, 16000),
        runtime=by_size(240, 1440),
    params:
        settings=settings_json("train"),
    shell:
        "amrpipe train {wildcards.corpus} {wildcards.variant} --seed {wildcards.seed}"
        " --threads {threads} --log {log.messages} --settings {params.settings:q}"


rule train_first_stage:
    """Concepts and aligner alone: where both two-stage variants start."""
    input:
        unpack(prepared("first-stage", "annotate", "pack", "lexicon", "vectors")),
    output:
        directory("results/{corpus}/data/first-stage-{key}/seed-{seed}/model"),
    log:
        messages="results/{corpus}/logs/first-stage-{key}-seed-{seed}.log",
        metrics="results/{corpus}/data/first-stage-{key}/seed-{seed}/metrics.jsonl",
    benchmark:
        "results/{corpus}/logs/first-stage-{key}-seed-{seed}.tsv"
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=by_size(6000, 16000),
        runtime=by_size(240, 1440),
    params:
        settings=settings_json("first-stage"),
    shell:
        "amrpipe train {wildcards.corpus} --first-stage --seed {wildcards.seed}"
        " --threads {threads} --log {log.messages} --settings {params.settings:q}"
