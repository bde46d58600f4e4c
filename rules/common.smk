# What the rules share: the checked config, the `amrpipe` of their shells, and input functions.
#
# results/{corpus}/data/<stage>-<hint>-<hash>/   a stage's output, named after its settings
# results/{corpus}/{variant}/seed-{seed}/        one training
# results/{corpus}/logs/                         a log for each job, and times of the costly ones

import json
import os
import re
import shlex
import sys
from functools import cache, wraps
from pathlib import Path

from snakemake.io import contains_wildcard
from snakemake.settings.types import DeploymentMethod

import amrpipe
from amrpipe.config.machine import usable_cores
from amrpipe.config.workflow import CORPORA, MATRIX, NAME, check_config
from amrpipe.corpus.sources import find_sources
from amrpipe.errors import AmrpipeError, ConfigError
from amrpipe.features.vectors import vector_file
from amrpipe.resources.downloads import LIST_FILES


def plain_errors(function):
    """Stop with the message alone; Snakemake would wrap it in a traceback."""

    @wraps(function)
    def checked(*args):
        try:
            return function(*args)
        except AmrpipeError as error:
            sys.exit(f"amrpipe: {error}")

    return checked


CONFIG = plain_errors(check_config)(config)
settings_of = cache(plain_errors(CONFIG.settings))
settings_of_folder = cache(plain_errors(CONFIG.settings_of_folder))
text_file = plain_errors(CONFIG.text)


@cache
@plain_errors
def sources_of(corpus):
    return find_sources(corpus, CONFIG.corpora, CONFIG.data_dir)


def python_command():
    """The Python that runs Snakemake; or a conda environment's, lent this copy of the package."""
    if DeploymentMethod.CONDA not in workflow.deployment_settings.deployment_method:
        return shlex.quote(sys.executable)
    # A folder that holds the package alone, so that the environment's libraries are the ones used.
    link, package = Path(".snakemake/package/amrpipe"), Path(amrpipe.__file__).resolve().parent
    if link.resolve() != package:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(package)
    return f"PYTHONPATH={link.parent} python"


PYTHON = python_command()
shell.prefix('set -euo pipefail; amrpipe() {{ {PYTHON} -m amrpipe "$@"; }}; ')

# Snakemake reruns a job when its params change, and prints them. These change no result, and a
# tracking URI may hold a password.
os.environ.update(
    AMRPIPE_CORPORA=json.dumps(CONFIG.corpora),
    AMRPIPE_DATA_DIR=str(CONFIG.data_dir),
    AMRPIPE_DEVICE=CONFIG.device,
    AMRPIPE_TRACKING_URI=CONFIG.tracking(),
)

workflow.register_resource("downloads", 1)  # two corpora must not fetch one file twice
if workflow.resource_settings.nodes is None and workflow.resource_settings.cores:
    workflow.register_resource("_cores", min(workflow.cores, usable_cores()))


wildcard_constraints:
    corpus=NAME,
    variant=rf"(?!(?:data|logs)/){NAME}",
    text=NAME,
    key=r"[A-Za-z0-9.-]+",  # a vector file's name may leave a hyphen or a dot in front
    seed=r"[1-9]\d*",
    shard=r"\d+",


def has_test(corpus):
    """From the config alone: a corpus that nobody asked for need not be on disk."""
    return corpus in CORPORA or CONFIG.corpora[corpus].get("test") is not None


# A rule's outputs are fixed, so those that write a file for the test split come in two forms.
WITHOUT_TEST = "|".join(re.escape(name) for name in CONFIG.corpora if not has_test(name)) or "(?!)"
WITH_TEST = rf"(?!(?:{WITHOUT_TEST})/){NAME}"


def settings_for(stage, wildcards):
    """Of a variant's job, or of a job that makes the folder `<stage>-{key}`."""
    sources_of(wildcards.corpus)  # a corpus that is unknown or missing is the first thing to tell
    if "variant" in wildcards.keys():
        return settings_of(wildcards.corpus, wildcards.variant)
    return settings_of_folder(wildcards.corpus, stage, f"{stage}-{wildcards.key}")


def settings_json(stage):
    """Only what the stage depends on, so that no other setting reruns it."""
    return lambda wildcards: json.dumps(settings_for(stage, wildcards).of_stage(stage))


def by_size(small, licensed):
    """A resource's value: the LDC corpora are some thirty times the size of the open ones."""

    def value(wildcards):
        parts = sources_of(wildcards.corpus).splits["train"]
        return licensed if any(part.kind == "ldc" for part in parts) else small

    return value


def downloaded(corpus, what):
    """A download's marker. What it stands for is pinned, so fetching it again reruns nothing."""
    return ancient(f"results/{corpus}/logs/download-{what}.done")


def portable(path):
    """Relative where it can be, so that moving the whole project folder reruns nothing."""
    path = Path(os.path.abspath(path))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@plain_errors
def user_file(path):
    """A file of the user's as a rule's input. Snakemake has no way to escape a wildcard there."""
    if contains_wildcard(name := portable(path)):
        raise ConfigError(f"Snakemake takes the braces in {name} for a wildcard. Rename it.")
    return name


def prepared(stage, *upstream):
    """The corpus and the folders of the `upstream` stages, for a job of `stage`."""

    def inputs(wildcards):
        settings, data = settings_for(stage, wildcards), f"results/{wildcards.corpus}/data"
        folders = {name: f"{data}/{settings.folder(name)}" for name in upstream}
        return {"corpus": f"{data}/corpus", **folders}

    return inputs


def word_lists(stage):
    def inputs(wildcards):
        wanted = settings_for(stage, wildcards).word_lists
        return [downloaded(wildcards.corpus, "lists")] if wanted else []

    return inputs


def corpus_files(wildcards):
    sources = sources_of(wildcards.corpus)
    marker = [downloaded(wildcards.corpus, "corpus")] if sources.downloads else []
    return [*map(user_file, sources.local_files), *marker]


def corpus_layout(wildcards):
    """What each split is made of. A public file is the same in whichever `data_dir`."""
    return [
        (split, part.corpus, part.path.name if part.kind == "public" else portable(part.path))
        for split, parts in sources_of(wildcards.corpus).splits.items()
        for part in parts
    ]


def annotator_models(wildcards):
    wanted = settings_for("annotate", wildcards).annotator == "stanza"
    return [downloaded(wildcards.corpus, "stanza")] if wanted else []


def vector_sources(wildcards):
    name = settings_for("vectors", wildcards).vectors
    if name == "none":
        return []
    path = vector_file(name, CONFIG.data_dir)
    if path is None:
        return [downloaded(wildcards.corpus, f"vectors-{wildcards.key}")]
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [user_file(file) for file in files if file.is_file()]


@plain_errors
def alignment_file(corpus, name):
    if name == "ldc":
        return f"results/{corpus}/data/ldc-alignments.txt"
    if not (path := Path(name).expanduser()).is_file():
        raise ConfigError(f"`alignments` names {name}, which is neither `ldc` nor a file.")
    return user_file(path)


def supplied_alignments(wildcards):
    names = settings_for("prealign", wildcards).alignments
    return [alignment_file(wildcards.corpus, name) for name in names]


def starting_points(wildcards):
    """The fixed alignments or the first stage, for the variants that start from them."""
    settings, data = settings_for("train", wildcards), f"results/{wildcards.corpus}/data"
    inputs = []
    if settings.alignment == "fixed":
        inputs.append(f"{data}/{settings.folder('prealign')}")
    if settings.schedule != "joint":
        inputs.append(f"{data}/{settings.folder('first-stage')}/seed-{wildcards.seed}/model")
    return inputs


def scored_files(wildcards):
    corpus, splits = wildcards.corpus, sources_of(wildcards.corpus).splits
    seed = f"results/{corpus}/{wildcards.variant}/seed-{wildcards.seed}"
    patterns = [f"{seed}/{{split}}.amr", f"results/{corpus}/data/{{split}}.gold.amr"]
    return expand(patterns, split=[split for split in splits if split != "train"])


def seed_scores(wildcards):
    seeds = range(1, settings_for("train", wildcards).seeds + 1)
    return [f"results/{wildcards.corpus}/{wildcards.variant}/seed-{n}/scores.json" for n in seeds]


def matrix_scores(corpus):
    return [f"results/{corpus}/{variant}/scores.json" for variant in MATRIX]


def shown_corpora(corpus):
    """The tables have columns for the paper's two corpora as well."""
    return dict.fromkeys(("r1", "r2", corpus))


def tabled_scores(wildcards):
    """The matrix; and whatever else the tables show that this very command is about to make."""
    sources_of(wildcards.corpus)
    targets = {portable(target) for target in workflow.dag_settings.targets}
    paths = matrix_scores(wildcards.corpus)
    for corpus in shown_corpora(wildcards.corpus):
        tables = ("ablations.md", "ablations.csv", "report.html")
        if targets & {f"results/{corpus}/{name}" for name in tables}:
            paths += matrix_scores(corpus)
        paths += sorted(targets & {f"results/{corpus}/{v}/scores.json" for v in CONFIG.variants})
    return list(dict.fromkeys(paths))


def other_scores(wildcards):
    """The tables also show scores that lie there. As inputs, stale ones would be retrained."""
    inputs = tabled_scores(wildcards)
    return [
        (str(path), path.stat().st_mtime)
        for corpus in shown_corpora(wildcards.corpus)
        for path in sorted(Path("results", corpus).glob("*/scores.json"))
        if str(path) not in inputs
    ]


def parsed_shards(wildcards):
    settings_for("train", wildcards)
    folder = checkpoints.split_text.get(corpus=wildcards.corpus, text=wildcards.text).output.shards
    parsed = f"results/{wildcards.corpus}/{wildcards.variant}/parsed/{wildcards.text}.shards"
    return [f"{parsed}/{shard.stem}.amr" for shard in sorted(Path(folder).glob("*.txt"))]
