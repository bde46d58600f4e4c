"""`amrpipe fetch`: downloads ahead of time, for machines that are offline."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from amrpipe.config.workflow import Config

ConfigFiles = Annotated[
    list[Path] | None, typer.Option(help="A config file, as for snakemake. Repeatable.")
]
ConfigPairs = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="One key of the config. Repeatable.")
]


def fetch(
    corpus: Annotated[str | None, typer.Argument(help="A corpus of the config.")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A model folder, instead of a corpus.")
    ] = None,
    variant: Annotated[
        list[str] | None,
        typer.Option(help="A variant to fetch for. Repeatable.  [default: full and the ablations]"),
    ] = None,
    configfile: ConfigFiles = None,
    config: ConfigPairs = None,
) -> None:
    """Download what a corpus needs for training, or a model for parsing."""
    from amrpipe.config.workflow import MATRIX, load_config

    if (corpus is None) == (model is None):
        raise typer.BadParameter("name either a corpus or --model DIR")
    workflow = load_config(configfile or [], config or [])
    if corpus is not None:
        _fetch_corpus(workflow, corpus, variant or list(MATRIX))
    if model is not None:
        from amrpipe.inference.folder import fetch_for_model

        fetch_for_model(model, workflow.data_dir)
    typer.echo(f"All that {corpus or model} needs is on this machine.")


def _fetch_corpus(config: "Config", corpus: str, variants: list[str]) -> None:
    from amrpipe.corpus.sources import find_sources
    from amrpipe.features.vectors import fetch_vectors
    from amrpipe.resources.downloads import LIST_FILES, fetch_file

    sources = find_sources(corpus, config.corpora, config.data_dir)
    chosen = [config.settings(corpus, variant) for variant in variants]
    lists = LIST_FILES if any(settings.word_lists for settings in chosen) else ()
    for name in (*sources.downloads, *lists):
        fetch_file(name, config.data_dir)
    if any(settings.annotator == "stanza" for settings in chosen):
        from amrpipe.annotate import stanza

        stanza.fetch()
    for name in sorted({settings.vectors for settings in chosen}):
        fetch_vectors(name, config.data_dir)
