"""Raw text to a model's inputs, with the very annotator and vectors that it was trained on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeVar

from amrpipe.annotate.annotator import Annotator, load_tagger
from amrpipe.annotate.sentence import Utterance
from amrpipe.errors import ResourceError
from amrpipe.features.ids import Ids
from amrpipe.features.sentences import SentenceTable
from amrpipe.features.vectors import open_vectors
from amrpipe.inference.folder import Model, fetch_command

_Item = TypeVar("_Item")

SENTENCES_AT_ONCE = 512
_CHARACTERS_AT_ONCE = 50_000


class Reader:
    def __init__(
        self, model: Model, folder: Path, device: str, vectors: str | PathLike[str] | None
    ) -> None:
        name, cure = model.settings.annotator, fetch_command(folder)
        try:
            tagger = load_tagger(name, device)
        except ResourceError as error:
            raise ResourceError(f"{error} For this model, run `{cure}`.") from None
        if tagger.revision != model.lexicon.annotator_revision:
            raise ResourceError(
                f"The annotator {name} has changed: the model was trained with revision "
                f"{model.lexicon.annotator_revision}, and this is {tagger.revision}. Install the "
                f"release of {'stanza' if name == 'stanza' else 'amrpipe'} that it was trained "
                f"with, then run `{cure}`."
            )
        self.annotator = Annotator(tagger, model.lexicon.phrases)
        moved = None if vectors is None else Path(vectors).expanduser()
        self.vectors = open_vectors(model.vectors, device, moved, cure)
        sizes = model.ensemble.sizes
        if (self.vectors.size, self.vectors.n_heads) != (sizes.vector, sizes.heads):
            raise ResourceError(f"{moved} holds other vectors than {model.vectors.name}.")
        self._device = device

    def read(self, utterances: Sequence[Utterance], ids: Ids) -> SentenceTable:
        sentences = self.annotator.annotate(utterances)
        vectors = self.vectors.embed([[word.text for word in s.words] for s in sentences])
        return SentenceTable(sentences, vectors, ids, self._device)


def windows(
    items: Iterable[_Item], utterance_of: Callable[[_Item], Utterance], at_once: int
) -> Iterator[list[_Item]]:
    """Consecutive items, as many as are worth sorting by length and few enough to hold."""
    window: list[_Item] = []
    n_characters = 0
    for item in items:
        window.append(item)
        utterance = utterance_of(item)
        n_characters += max(len(utterance.text), sum(map(len, utterance.tokens or ())))
        if len(window) >= at_once or n_characters >= _CHARACTERS_AT_ONCE:
            yield window
            window, n_characters = [], 0
    if window:
        yield window
