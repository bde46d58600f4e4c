# A model's graphs for the dev and test sentences.


rule decode:
    input:
        unpack(prepared("train", "annotate", "vectors")),
        model="results/{corpus}/{variant}/seed-{seed}/model",
    output:
        dev="results/{corpus}/{variant}/seed-{seed}/dev.amr",
        test="results/{corpus}/{variant}/seed-{seed}/test.amr",
        alignments="results/{corpus}/{variant}/seed-{seed}/alignments.json",
    log:
        "results/{corpus}/logs/decode-{variant}-seed-{seed}.log",
    wildcard_constraints:
        corpus=WITH_TEST,
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=by_size(4000, 8000),
        runtime=by_size(30, 120),
    params:
        folder=subpath(output.dev, parent=True),
    shell:
        "amrpipe stage --log {log} decode {input.model} {input.corpus} {input.annotate}"
        " {input.vectors} {params.folder} --threads {threads}"


use rule decode as decode_without_test with:
    output:
        dev="results/{corpus}/{variant}/seed-{seed}/dev.amr",
        alignments="results/{corpus}/{variant}/seed-{seed}/alignments.json",
    wildcard_constraints:
        corpus=WITHOUT_TEST,
