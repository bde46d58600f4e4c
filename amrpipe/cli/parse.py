"""`amrpipe parse`: sentences in, graphs out."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from amrpipe.cli import options


def parse(
    model: Annotated[Path, typer.Option(metavar="DIR", help="A trained model folder.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="UTF-8; by default standard input.")
    ] = None,
    kind: Annotated[
        Literal["text", "jsonl", "penman"],
        typer.Option("--input", case_sensitive=False, help="`text` has a sentence a line."),
    ] = "text",
    split_sentences: Annotated[
        bool, typer.Option("--split-sentences", help="Find the sentences of running text.")
    ] = False,
    output_format: options.Format = "penman",
    alignment_format: options.AlignmentFormat = "none",
    output: options.Output = None,
    strict: options.Strict = False,
    device: options.Device = "auto",
    vectors: options.Vectors = None,
    threads: options.Threads = None,
) -> None:
    """Parse sentences into AMR graphs, one for each, in order."""
    if split_sentences and kind != "text":
        raise typer.BadParameter("--split-sentences is for --input text")
    path = options.input_path(file)

    from amrpipe.inference.arrivals import as_they_come
    from amrpipe.inference.inputs import read_requests
    from amrpipe.inference.outputs import format_json, format_penman
    from amrpipe.inference.parser import load
    from amrpipe.inference.reader import SENTENCES_AT_ONCE
    from amrpipe.inference.streams import limit_threads, parse_all

    limit_threads(threads)
    parser = load(model, device=device, vectors=vectors)
    requests = read_requests(path, "running-text" if split_sentences else kind)
    write = format_penman if output_format == "penman" else format_json
    # A terminal or a pipe may be waiting for an answer before it sends more.
    is_file = (path or Path("/dev/stdin")).is_file()
    batches = [requests] if is_file else as_they_come(requests, SENTENCES_AT_ONCE)
    parses = (one for batch in batches for one in parse_all(parser, batch, strict=strict))
    results = (write(one, alignment_format) for one in parses)
    options.write_results(results, output, blank_lines=output_format == "penman")
