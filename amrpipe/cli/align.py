"""`amrpipe align`: sentences with graphs in, the same with alignments out."""

from pathlib import Path
from typing import Annotated

import typer

from amrpipe.cli import options


def align(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="PENMAN with sentences; by default standard input."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use this model's latent aligner.")
    ] = None,
    rules: Annotated[bool, typer.Option("--rules", help="Use JAMR's rules.")] = False,
    output_format: options.Format = "penman",
    alignment_format: options.AlignmentFormat = "isi",
    output: options.Output = None,
    strict: options.Strict = False,
    device: options.Device = "auto",
    vectors: options.Vectors = None,
    threads: options.Threads = None,
) -> None:
    """Align your graphs to their sentences, changing nothing else."""
    if rules == (model is not None):
        raise typer.BadParameter("give either --model DIR or --rules")
    path = options.input_path(file)

    from amrpipe.inference.inputs import records_with_all_comments
    from amrpipe.inference.outputs import format_aligned_json, format_aligned_penman
    from amrpipe.inference.streams import align_all, align_with_rules, limit_threads

    aligner = align_with_rules
    if model is not None:
        from amrpipe.inference.aligner import load_aligner

        limit_threads(threads)
        aligner = load_aligner(model, device=device, vectors=vectors).align
    write = format_aligned_penman if output_format == "penman" else format_aligned_json
    aligned = align_all(aligner, records_with_all_comments(path), strict=strict)
    results = (write(record, result, alignment_format) for record, result in aligned)
    options.write_results(results, output, blank_lines=output_format == "penman")
