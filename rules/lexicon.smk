# Copy candidates, vocabularies, senses and wiki links, from the training split.


rule lexicon:
    input:
        unpack(prepared("lexicon", "annotate", "pack")),
        word_lists("lexicon"),
    output:
        directory("results/{corpus}/data/lexicon-{key}"),
    log:
        "results/{corpus}/logs/lexicon-{key}.log",
    conda:
        "../envs/amrpipe.yaml"
    threads: 1
    resources:
        mem_mb=by_size(2000, 8000),
        runtime=by_size(30, 120),
    params:
        settings=settings_json("lexicon"),
    shell:
        "amrpipe stage --log {log} lexicon {input.corpus} {input.annotate} {input.pack} {output}"
        " --settings {params.settings:q}"
