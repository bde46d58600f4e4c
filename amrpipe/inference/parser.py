"""A trained model as a parser of raw text."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import penman

from amrpipe.annotate.sentence import Sentence, Utterance
from amrpipe.decode.graphs import Prediction
from amrpipe.errors import InputError
from amrpipe.features.device import choose_device
from amrpipe.inference.folder import load_model
from amrpipe.inference.outputs import to_graph
from amrpipe.inference.predictor import Predictor
from amrpipe.inference.reader import SENTENCES_AT_ONCE, Reader, windows
from amrpipe.inference.result import Parse


class Parser:
    """Make one with `load`."""

    def __init__(self, reader: Reader, predictor: Predictor) -> None:
        self._reader, self._predictor = reader, predictor

    def parse(
        self, sentences: Iterable[str | Sequence[str]], *, alignments: bool = False
    ) -> list[penman.Graph]:
        """One connected graph for each sentence, which is a string or a list of tokens.

        With `alignments`, `penman.surface.alignments` finds the tokens of each node.
        """
        if isinstance(sentences, str):
            raise InputError("parse takes a list of sentences; for one, write parse([sentence])")
        return [to_graph(parse, alignments) for parse in self.analyse(map(_utterance, sentences))]

    def analyse(
        self, utterances: Iterable[Utterance], at_once: int = SENTENCES_AT_ONCE
    ) -> Iterator[Parse]:
        """Lazily and in order. Not public API."""
        for window in windows(utterances, lambda utterance: utterance, at_once):
            table = self._reader.read(window, self._predictor.ids)
            yield from map(as_parse, window, table.sentences, self._predictor.predict(table))


def load(
    model: str | PathLike[str], *, device: str = "auto", vectors: str | PathLike[str] | None = None
) -> Parser:
    """Open a `model/` folder. `vectors` says where its vector file or encoder has moved to."""
    folder, device = Path(model).expanduser(), choose_device(device)
    loaded = load_model(folder, device)
    return Parser(Reader(loaded, folder, device, vectors), Predictor(loaded))


def as_parse(utterance: Utterance, sentence: Sentence, prediction: Prediction) -> Parse:
    words = [None if place is None else sentence.words[place] for place in prediction.words]
    return Parse(
        utterance,
        sentence.tokens,
        sentence.offsets,
        prediction.amr,
        [word and (word.start, word.end) for word in words],
        prediction.node_probabilities,
        prediction.edge_probabilities,
        sentence.refusal,
    )


def _utterance(sentence: str | Sequence[str]) -> Utterance:
    if isinstance(sentence, str):
        return Utterance(sentence)
    if not isinstance(sentence, Sequence) or not all(isinstance(t, str) for t in sentence):
        raise InputError(f"A sentence is a string or a list of strings, not {sentence!r:.60}")
    return Utterance(" ".join(sentence), tuple(sentence))
