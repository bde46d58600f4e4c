"""Parsing beside the seq2seq baseline, from raw text to `penman.Graph`, with models loaded."""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

import torch
from torch.utils.flop_counter import FlopCounterMode

import amrpipe
from amrpipe.amr.records import read_records
from amrpipe.annotate.annotator import Annotator
from amrpipe.decode.graphs import GraphDecoder
from amrpipe.decode.nodes import NodeDecoder
from amrpipe.features.encoder import Encoder
from amrpipe.inference import parser as parser_module
from amrpipe.model.network import Ensemble
from benchmarks.measuring import ratios, seconds_of, spread, table
from benchmarks.seq2seq import Seq2seq

STAGES = {
    "annotation": (Annotator, "annotate"),
    "encoder": (Encoder, "embed"),
    "concept model": (Ensemble, "concept_scores"),
    "relation model": (Ensemble, "relation_scores"),
    "node decoding": (NodeDecoder, "decode"),
    "edge decoding": (GraphDecoder, "decode"),
    "writing": (parser_module, "to_graph"),
}
_BASELINE = "seq2seq baseline"
_MATRIX_SIDE = 2048


def measure(gold: Path, models: dict[str, Path], repeats: int) -> str:
    records = list(read_records(gold))
    sentences = [record.sentence for record in records]
    parsers = {name: amrpipe.load(folder, device="cpu") for name, folder in models.items()}
    work = {name: partial(parser.parse, sentences) for name, parser in parsers.items()}
    smatch = {
        name: f"{100 * amrpipe.score(parse(), gold, metrics=['smatch']).metrics['smatch'].f1:.1f}"
        for name, parse in work.items()
    }
    baseline = Seq2seq(sentences, [record.tree() for record in records])
    seconds: dict[str, list[float]] = {name: [] for name in (_BASELINE, *work)}
    for _ in range(repeats):
        for name, parse in ({_BASELINE: baseline.parse} | work).items():
            seconds[name].append(seconds_of(parse))
    speeds = table(
        ["Parser", "Smatch", "Sentences a second", "Times the baseline"],
        [
            [
                name,
                smatch.get(name, ""),
                spread([len(sentences) / taken for taken in times], 1),
                spread(ratios(seconds[_BASELINE], times), 0),
            ]
            for name, times in seconds.items()
        ],
    )
    return "\n\n".join([speeds, _breakdown(work, len(sentences))])


def _breakdown(work: dict[str, Callable[[], object]], n_sentences: int) -> str:
    rate = _multiply_rate()
    columns = []
    for parse in work.values():
        seconds = _by_stage(parse, time.perf_counter)
        with FlopCounterMode(display=False, custom_mapping=_FUSED) as counter:
            operations = _by_stage(parse, counter.get_total_flops)
        columns.append(
            {
                stage: f"{1000 * taken / n_sentences:.2f}"
                + (f" ({operations[stage] / taken / rate:.0%})" if operations[stage] else "")
                for stage, taken in seconds.items()
            }
        )
    rows = [[stage, *(column[stage] for column in columns)] for stage in columns[0]]
    return (
        table(["Milliseconds a sentence", *work], rows)
        + "\n\nIn brackets: the stage's multiply-adds a second, as a share of the "
        f"{rate / 1e9:.0f} GFLOP/s at which `torch.mm` multiplies large float32 matrices here."
    )


def _by_stage(parse: Callable[[], object], meter: Callable[[], float]) -> dict[str, float]:
    """How far `meter` advances within each stage."""
    totals = Counter(dict.fromkeys(STAGES, 0.0))

    def metered(stage: str, function: Callable) -> Callable:
        def call(*arguments: object) -> object:
            before = meter()
            result = function(*arguments)
            totals[stage] += meter() - before
            return result

        return call

    with ExitStack() as patches:
        for stage, (owner, name) in STAGES.items():
            patches.enter_context(patch.object(owner, name, metered(stage, getattr(owner, name))))
        metered("all", parse)()
    return {stage: totals[stage] for stage in (*STAGES, "all")}


def _lstm_operations(inputs: torch.Size, *weights: torch.Size, **_: object) -> int:
    return 2 * inputs[0] * inputs[1] * (weights[0].numel() + weights[1].numel())


_FUSED = {torch.ops.aten.mkldnn_rnn_layer: _lstm_operations}  # unknown to torch's counter


def _multiply_rate() -> float:
    matrix = torch.randn(_MATRIX_SIDE, _MATRIX_SIDE)
    return 2 * _MATRIX_SIDE**3 / min(seconds_of(lambda: matrix @ matrix) for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a corpus's folder, such as results/lpp")
    parser.add_argument("variants", nargs="+")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    models = {name: given.results / name / "seed-1/model" for name in given.variants}
    print(measure(given.results / "data/test.gold.amr", models, given.repeats))


if __name__ == "__main__":
    main()
