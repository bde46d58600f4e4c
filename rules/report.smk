# The paper's tables beside ours, and a page of curves, heat maps and drawings.


rule ablations:
    input:
        tabled_scores,
    output:
        markdown="results/{corpus}/ablations.md",
        csv="results/{corpus}/ablations.csv",
    log:
        "results/{corpus}/logs/ablations.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        also_shown=other_scores,
    shell:
        "amrpipe stage --log {log} ablations results {wildcards.corpus} {output.markdown}"
        " {output.csv}"


rule report:
    input:
        tabled_scores,
    output:
        "results/{corpus}/report.html",
    log:
        "results/{corpus}/logs/report.log",
    conda:
        "../envs/amrpipe.yaml"
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        also_shown=other_scores,
    shell:
        "amrpipe stage --log {log} report results {wildcards.corpus} {output}"
