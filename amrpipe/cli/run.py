"""`amrpipe run` and `amrpipe init`: the packaged workflow, from any folder."""

import os
import shutil
import sys
from typing import Annotated

import typer

from amrpipe.config.home import workflow_folder
from amrpipe.files import whole


def run(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[SNAKEMAKE FLAGS AND TARGETS]...")
    ] = None,
) -> None:
    """Run the workflow in this folder. It takes snakemake's flags.

    \b
    amrpipe run --cores 2 results/demo/full/scores.json
    amrpipe run --cores 8 results/lpp/ablations.md --config seeds=2
    """
    snakefile = str(workflow_folder() / "Snakefile")
    command = [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *(arguments or [])]
    os.execv(sys.executable, command)  # so that signals and the exit status are snakemake's own


def init() -> None:
    """Copy the config and the profiles to ./config, to edit. Nothing is overwritten."""
    home = workflow_folder()
    for source in sorted((home / "config").rglob("*.yaml")):
        target = source.relative_to(home)
        if os.path.lexists(target):
            typer.echo(f"kept  {target}")
            continue
        with whole(target) as draft:
            shutil.copyfile(source, draft)
        typer.echo(f"wrote {target}")
