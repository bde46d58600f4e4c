"""`amrpipe train`: one training on data that the workflow has prepared."""

from pathlib import Path
from typing import Annotated

import typer

from amrpipe.cli.fetch import ConfigFiles, ConfigPairs
from amrpipe.cli.messages import keep_messages
from amrpipe.errors import ResourceError


def train(
    corpus: Annotated[str, typer.Argument(help="A corpus prepared in results/CORPUS/data.")],
    variant: Annotated[str, typer.Argument(help="A variant of the config.")] = "full",
    seed: Annotated[int, typer.Option(min=1, help="Which seed to train.")] = 1,
    first_stage: Annotated[
        bool,
        typer.Option("--first-stage", help="Train only the two-stage variants' first stage."),
    ] = False,
    configfile: ConfigFiles = None,
    config: ConfigPairs = None,
    settings: Annotated[
        str | None,
        typer.Option(metavar="JSON", help="The settings themselves. No config is read then."),
    ] = None,
    device: Annotated[
        str | None, typer.Option(envvar="AMRPIPE_DEVICE", help="auto, cpu, cuda or cuda:N.")
    ] = None,
    tracking_uri: Annotated[
        str | None, typer.Option(envvar="AMRPIPE_TRACKING_URI", help="An MLflow store, or off.")
    ] = None,
    threads: Annotated[int, typer.Option(min=1, help="At most the machine's cores.")] = 1,
    log: Annotated[Path | None, typer.Option(help="Also write messages to this file.")] = None,
) -> None:
    """Train one seed of one variant, or resume it. The training rule calls this."""
    from amrpipe.config.machine import usable_cores
    from amrpipe.config.workflow import Config, load_config, parse_settings, store_of
    from amrpipe.training.job import Job

    keep_messages(log)
    workflow = Config() if settings else load_config(configfile or [], config or [])
    chosen = parse_settings(settings) if settings else workflow.settings(corpus, variant)
    data = Path("results", corpus, "data")
    first = data / chosen.folder("first-stage") / f"seed-{seed}"
    folder = first if first_stage else Path("results", corpus, variant, f"seed-{seed}")

    def prepared(path: Path) -> Path:
        if not path.is_dir():
            raise ResourceError(
                f"{path} is missing. With the same config, `amrpipe run --cores all "
                f"results/{corpus}/{variant}/scores.json --omit-from train` prepares it."
            )
        return path

    fixed = chosen.alignment == "fixed" and not first_stage
    second_stage = chosen.schedule != "joint" and not first_stage
    job = Job(
        settings=chosen,
        seed=seed,
        corpus_name=corpus,
        variant="first-stage" if first_stage else variant,
        corpus=prepared(data / "corpus"),
        annotated=prepared(data / chosen.folder("annotate")),
        packed=prepared(data / chosen.folder("pack")),
        lexicon=prepared(data / chosen.folder("lexicon")),
        vectors=prepared(data / chosen.folder("vectors")),
        prealigned=prepared(data / chosen.folder("prealign")) if fixed else None,
        first_stage=prepared(first / "model") if second_stage else None,
        concepts_only=first_stage,
        model=folder / "model",
        metrics=folder / "metrics.jsonl",
        checkpoints=folder / "checkpoints",
        tracking_uri=store_of(tracking_uri or workflow.tracking()),
        device=device or workflow.device,
        threads=min(threads, usable_cores()),
    )

    from amrpipe.training.train import train

    train(job)
