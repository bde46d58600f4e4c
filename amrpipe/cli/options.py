"""What `parse` and `align` have in common: their options, and how their results are written."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

import typer

from amrpipe.errors import InputError
from amrpipe.files import whole

AlignmentFormat = Annotated[
    Literal["isi", "jamr", "none"],
    typer.Option(case_sensitive=False, help="`~e.N` markers, JAMR's header lines, or neither."),
]
Format = Annotated[
    Literal["penman", "jsonl"],
    typer.Option("--format", case_sensitive=False, help="JSONL adds each node's character span."),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="Write this file, whole or not at all."),
]
Strict = Annotated[
    bool, typer.Option("--strict", help="Stop with an error at the first refused sentence.")
]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
Vectors = Annotated[
    str | None, typer.Option(help="Where the model's vector file or encoder has moved to.")
]
Threads = Annotated[int | None, typer.Option(min=1, help="CPU threads; at most one a core.")]


def input_path(file: Path | None) -> Path | None:
    """None stands for standard input. A missing file is found out before a model is loaded."""
    if file is None or str(file) == "-":
        return None
    if file.is_dir() or not file.exists():
        raise InputError(f"{file} {'is a folder' if file.is_dir() else 'does not exist'}")
    return file


def write_results(results: Iterable[str], output: Path | None, *, blank_lines: bool) -> None:
    end = "\n\n" if blank_lines else "\n"
    if output is None:
        try:
            _write(results, sys.stdout.buffer, end)
        except BrokenPipeError:
            # Or else Python would complain when it flushes the stream at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    elif output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        with output.open("wb") as stream:
            _write(results, stream, end)
    else:
        with whole(output.resolve()) as draft, draft.open("wb") as stream:
            _write(results, stream, end)


def _write(results: Iterable[str], stream: BinaryIO, end: str) -> None:
    from tqdm import tqdm

    # A counter on the terminal that shows the graphs would garble them.
    hidden = stream.isatty() or not sys.stderr.isatty()
    with tqdm(results, unit=" sentences", disable=hidden) as progress:
        for result in progress:
            stream.write((result + end).encode())
            stream.flush()
