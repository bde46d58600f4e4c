"""Words and nodes as the numbers of a lexicon's vocabularies."""

from functools import lru_cache

from amrpipe.annotate.sentence import Word
from amrpipe.lexicon.lexicon import Lexicon
from amrpipe.model.batch import COPY, Sizes
from amrpipe.recategorize.nodes import KINDS, Packed, Part


class Ids:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._ids = lexicon, lexicon.ids
        self.candidates = lru_cache(maxsize=1 << 16)(self._candidates)
        self.part = lru_cache(maxsize=1 << 16)(self._part)

    def sizes(self, vector: int, heads: int = 0) -> Sizes:
        return Sizes(
            vector=vector,
            heads=heads,
            corpora=len(self.lexicon.corpora) + 1,
            kinds=len(KINDS) + 1,
            **{name: len(getattr(self.lexicon, name)) for name in self._ids},
        )

    def word(self, word: Word, corpus: int) -> tuple[int, ...]:
        """Lemma, POS, NER and corpus."""
        return (
            self._ids["lemmas"].get(word.lemma, 0),
            self._ids["pos_tags"].get(word.pos, 0),
            self._ids["ner_tags"].get(word.ner, 0),
            corpus + 1,
        )

    def node(self, packed: Packed) -> tuple[int, ...]:
        """Category, label, aux and lemma."""
        categories = self._ids["categories"]
        return (
            categories.get(packed.category, categories[packed.kind]),
            self._ids["labels"].get(packed.label) or COPY,
            self._ids["auxes"].get(packed.aux, 0),
            self._ids["lemmas"].get(packed.label.lower(), 0),
        )

    def _part(self, part: Part) -> tuple[int, ...]:
        """Kind and lemma."""
        return KINDS.index(part.kind) + 1, self._ids["lemmas"].get(part.stem.lower(), 0)

    def _candidates(self, text: str, lemma: str, pos: str) -> tuple[str, ...]:
        return self.lexicon.candidates(Word(text, lemma, pos, "", 0, 0))
