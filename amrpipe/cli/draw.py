"""`amrpipe draw`."""

from pathlib import Path
from typing import Annotated

import typer


def draw(
    file: Annotated[Path, typer.Argument(help="Graphs in PENMAN, or - for standard input.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The image (.svg) or page (.html) to write.")
    ],
) -> None:
    """Draw each graph of a file under its sentence."""
    from amrpipe.report.gallery import draw_file

    draw_file(None if str(file) == "-" else file, output)
