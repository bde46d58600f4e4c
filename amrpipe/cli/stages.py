"""`amrpipe stage ...`: what the workflow's rules call, one library function each.

Each command imports its own library, since every job pays for what is loaded here. What must not
make Snakemake rerun a job comes through the environment (rules/common.smk).
"""

import json
from pathlib import Path
from typing import Annotated

import typer

from amrpipe.cli.messages import keep_messages
from amrpipe.config.machine import usable_cores
from amrpipe.config.settings import Settings
from amrpipe.config.workflow import MATRIX, parse_settings, store_of

StageSettings = Annotated[Settings, typer.Option(parser=parse_settings, metavar="JSON")]
Corpora = Annotated[str, typer.Option(envvar="AMRPIPE_CORPORA", metavar="JSON")]
DataDir = Annotated[Path, typer.Option(envvar="AMRPIPE_DATA_DIR")]
Device = Annotated[str, typer.Option(envvar="AMRPIPE_DEVICE")]
TrackingUri = Annotated[str, typer.Option(envvar="AMRPIPE_TRACKING_URI")]
Threads = Annotated[int, typer.Option(min=1, callback=lambda value: min(value, usable_cores()))]
Files = Annotated[list[Path] | None, typer.Argument()]

app = typer.Typer()


@app.callback()
def stage(log: Path | None = None) -> None:
    """The steps of the workflow, as its rules call them."""
    keep_messages(log)


@app.command()
def download_files(names: list[str], data_dir: DataDir) -> None:
    from amrpipe.resources.downloads import fetch_file

    for name in names:
        fetch_file(name, data_dir)


@app.command()
def download_stanza() -> None:
    from amrpipe.annotate import stanza

    stanza.fetch()


@app.command()
def download_vectors(settings: StageSettings, data_dir: DataDir) -> None:
    from amrpipe.features.vectors import fetch_vectors

    fetch_vectors(settings.vectors, data_dir)


@app.command()
def ingest(name: str, output: Path, corpora: Corpora, data_dir: DataDir) -> None:
    from amrpipe.corpus.ingest import ingest
    from amrpipe.corpus.sources import find_sources

    ingest(find_sources(name, json.loads(corpora), data_dir), output, output.parent)


@app.command()
def annotate(corpus: Path, output: Path, settings: StageSettings, data_dir: DataDir) -> None:
    from amrpipe.annotate.stage import annotate_corpus

    annotate_corpus(corpus, _lists(settings, data_dir), output, settings)


@app.command()
def recategorize(
    corpus: Path, annotated: Path, output: Path, settings: StageSettings, data_dir: DataDir
) -> None:
    from amrpipe.recategorize.stage import recategorize_corpus

    recategorize_corpus(corpus, annotated, _lists(settings, data_dir), output, settings)


@app.command()
def lexicon(
    corpus: Path,
    annotated: Path,
    packed: Path,
    output: Path,
    settings: StageSettings,
    data_dir: DataDir,
) -> None:
    from amrpipe.lexicon.stage import build_lexicon

    build_lexicon(corpus, annotated, packed, _lists(settings, data_dir), output, settings)


@app.command()
def encode(
    annotated: Path,
    output: Path,
    settings: StageSettings,
    data_dir: DataDir,
    device: Device,
    threads: Threads,
) -> None:
    from amrpipe.features.stage import cache_vectors

    cache_vectors(annotated, output, settings, data_dir, device, threads)


@app.command()
def ldc_alignments(name: str, output: Path, corpora: Corpora, data_dir: DataDir) -> None:
    from amrpipe.corpus.ingest import write_ldc_alignments
    from amrpipe.corpus.sources import find_sources

    write_ldc_alignments(find_sources(name, json.loads(corpora), data_dir), output)


@app.command()
def prealign(corpus: Path, annotated: Path, output: Path, supplied: Files = None) -> None:
    from amrpipe.prealign.stage import prealign_corpus

    prealign_corpus(corpus, annotated, supplied or [], output)


@app.command()
def decode(
    model: Path,
    corpus: Path,
    annotated: Path,
    vectors: Path,
    output: Path,
    device: Device,
    threads: Threads,
) -> None:
    from amrpipe.inference.stage import decode_corpus

    (output / "test.amr").unlink(missing_ok=True)  # the corpus may have lost its test split
    decode_corpus(model, corpus, annotated, vectors, output, device, threads)


@app.command()
def score(corpus: str, variant: str, gold: Path, output: Path, tracking_uri: TrackingUri) -> None:
    from amrpipe.scoring.runs import score_seed
    from amrpipe.training.tracking import log_scores

    score_seed(output.parent, gold, output, corpus=corpus, variant=variant)
    log_scores(output.parent, store_of(tracking_uri))


@app.command()
def average(output: Path, seeds: list[Path]) -> None:
    from amrpipe.scoring.runs import average_seeds

    average_seeds(seeds, output)


@app.command()
def ablations(results: Path, corpus: str, markdown: Path, csv: Path) -> None:
    from amrpipe.report.ablations import write_ablations

    write_ablations(results, corpus, list(MATRIX), markdown, csv)


@app.command()
def report(results: Path, corpus: str, output: Path) -> None:
    from amrpipe.report.page import write_report

    write_report(results, corpus, list(MATRIX), output)


@app.command()
def split_text(text: Path, output: Path, lines_per_shard: int) -> None:
    from amrpipe.inference.shards import split_text

    split_text(text, output, lines_per_shard)


@app.command()
def parse_shard(
    model: Path,
    shard: Path,
    output: Path,
    source: Annotated[str, typer.Option()],
    device: Device,
    threads: Threads,
) -> None:
    from amrpipe.inference.shards import parse_shard

    parse_shard(model, shard, output, source=source, device=device, threads=threads)


@app.command()
def join_shards(output: Path, shards: Files = None) -> None:
    from amrpipe.inference.shards import join_shards

    join_shards(shards or [], output)


def _lists(settings: Settings, data_dir: Path) -> Path | None:
    return data_dir if settings.word_lists else None
