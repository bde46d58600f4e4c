# Tokens, lemmas, POS and NER.


rule annotate:
    input:
        unpack(prepared("annotate")),
        word_lists("annotate"),
        annotator_models,
    output:
        directory("results/{corpus}/data/annotate-{key}"),
    log:
        "results/{corpus}/logs/annotate-{key}.log",
    benchmark:
        "results/{corpus}/logs/annotate-{key}.tsv"
    conda:
        "../envs/amrpipe.yaml"
    threads: 4
    resources:
        mem_mb=by_size(4000, 8000),
        runtime=by_size(60, 360),
    params:
        settings=settings_json("annotate"),
    shell:
        "amrpipe stage --log {log} annotate {input.corpus} {output}"
        " --settings {params.settings:q}"
