"""What parsing and aligning give for one sentence."""

from dataclasses import dataclass

from amrpipe.amr.graph import Alignment, Amr, Span
from amrpipe.annotate.sentence import Utterance


@dataclass(frozen=True)
class Parse:
    utterance: Utterance
    tokens: list[str]
    offsets: list[Span]  # the characters of each token
    amr: Amr
    alignment: Alignment
    node_probabilities: list[float]
    edge_probabilities: list[float]
    refusal: str | None = None


@dataclass(frozen=True)
class Aligned:
    tokens: list[str]
    offsets: list[Span]
    alignment: Alignment
    refusal: str | None = None
