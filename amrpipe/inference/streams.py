"""Whole inputs through a parser or an aligner: one result for each, in order, refusals in place."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import TYPE_CHECKING

from amrpipe.amr.graph import Amr, from_tree
from amrpipe.amr.records import Record
from amrpipe.annotate.sentence import Utterance, split
from amrpipe.config.machine import usable_cores
from amrpipe.errors import InputError
from amrpipe.inference.inputs import Request, utterance_of
from amrpipe.inference.result import Aligned, Parse
from amrpipe.prealign.rules import align_by_rules

if TYPE_CHECKING:
    from amrpipe.inference.parser import Parser

logger = logging.getLogger(__name__)

Pairs = Iterable[tuple[Utterance, Amr]]


def limit_threads(threads: int | None) -> None:
    """More threads than cores only slow torch down. None leaves the choice to torch."""
    if threads is not None:
        import torch

        torch.set_num_threads(min(threads, usable_cores()))


def parse_all(
    parser: "Parser", requests: Iterable[Request], *, strict: bool = False
) -> Iterator[Parse]:
    ahead, behind = tee(requests)
    parses = parser.analyse(Utterance("") if r.refusal else r.utterance for r in ahead)
    for parse, request in zip(parses, behind, strict=True):
        if request.refusal:
            parse = replace(parse, utterance=request.utterance, refusal=request.refusal)
        if parse.refusal:
            _report(f"{request.source}, line {request.line}", "not parsed", parse.refusal, strict)
        yield parse


def align_all(
    align: Callable[[Pairs], Iterator[Aligned]], records: Iterable[Record], *, strict: bool = False
) -> Iterator[tuple[Record, Aligned]]:
    ahead, behind = tee(records)
    pairs = ((utterance_of(record), from_tree(record.tree())) for record in ahead)
    for aligned, record in zip(align(pairs), behind, strict=True):
        if aligned.refusal:
            _report(f"{record.source}, line {record.line}", "not aligned", aligned.refusal, strict)
        yield record, aligned


def align_with_rules(pairs: Pairs) -> Iterator[Aligned]:
    """JAMR's rules in the shape of `Aligner.align`."""
    for utterance, amr in pairs:
        sentence = split(utterance)
        alignment = align_by_rules(sentence.tokens, amr)
        yield Aligned(sentence.tokens, sentence.offsets, alignment, sentence.refusal)


def _report(place: str, outcome: str, refusal: str, strict: bool) -> None:
    if strict:
        raise InputError(f"{place}: {refusal}")
    logger.warning("%s: %s: %s", place, outcome, refusal)
