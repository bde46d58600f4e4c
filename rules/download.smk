# Downloads run on the submitting host, since compute nodes are often offline.
#
# Their outputs are markers: Snakemake deletes outputs at will, and the files in `data_dir` and in
# the libraries' caches are not its own. All but the corpus's own wait until the corpus has been read.


localrules:
    download_corpus,
    download_lists,
    download_stanza,
    download_vectors,


rule download_corpus:
    output:
        touch("results/{corpus}/logs/download-corpus.done"),
    log:
        "results/{corpus}/logs/download-corpus.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        downloads=1,
    params:
        files=lambda wildcards: sources_of(wildcards.corpus).downloads,
        data_dir=portable(CONFIG.data_dir),
    shell:
        "amrpipe stage --log {log} download-files {params.files}"


rule download_lists:
    input:
        ancient("results/{corpus}/data/corpus"),
    output:
        touch("results/{corpus}/logs/download-lists.done"),
    log:
        "results/{corpus}/logs/download-lists.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        downloads=1,
    params:
        files=LIST_FILES,
        data_dir=portable(CONFIG.data_dir),
    shell:
        "amrpipe stage --log {log} download-files {params.files}"


rule download_stanza:
    input:
        ancient("results/{corpus}/data/corpus"),
    output:
        touch("results/{corpus}/logs/download-stanza.done"),
    log:
        "results/{corpus}/logs/download-stanza.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        downloads=1,
    shell:
        "amrpipe stage --log {log} download-stanza"


rule download_vectors:
    input:
        ancient("results/{corpus}/data/corpus"),
    output:
        touch("results/{corpus}/logs/download-vectors-{key}.done"),
    log:
        "results/{corpus}/logs/download-vectors-{key}.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        downloads=1,
    params:
        settings=settings_json("vectors"),
        data_dir=portable(CONFIG.data_dir),
    shell:
        "amrpipe stage --log {log} download-vectors --settings {params.settings:q}"
