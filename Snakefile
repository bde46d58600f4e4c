# From a corpus to scores, tables and parsed texts. docs/workflow.md lists the targets.

from snakemake.utils import min_version

from amrpipe.config.workflow import config_files

min_version("9.27")

for path in config_files():

    configfile: path


include: "rules/common.smk"
include: "rules/download.smk"
include: "rules/ingest.smk"
include: "rules/annotate.smk"
include: "rules/recategorize.smk"
include: "rules/lexicon.smk"
include: "rules/vectors.smk"
include: "rules/prealign.smk"
include: "rules/train.smk"
include: "rules/decode.smk"
include: "rules/score.smk"
include: "rules/report.smk"
include: "rules/parse.smk"


rule demo:
    default_target: True
    input:
        "results/demo/full/scores.json",
