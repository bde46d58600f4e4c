"""Words and nodes as the numbers of a lexicon's vocabularies."""

from functools import lru_cache

from amrpipe.annotate.sentence import Word
from amrpipe.lexicon.lexicon import Lexicon
from amrpipe.model.batch import COPY, Sizes
from amrpipe.recategorize.nodes import FRAME, KINDS, Packed, Part
from amrpipe.resources.morphology import without_negation

_N_HINTS = 66  # none, no frame, and the subsets of :ARG0 to :ARG5


class Ids:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._ids = lexicon, lexicon.ids
        self.candidates = lru_cache(maxsize=1 << 16)(self._candidates)
        self.part = lru_cache(maxsize=1 << 16)(self._part)

    def sizes(self, vector: int) -> Sizes:
        return Sizes(
            vector=vector,
            corpora=len(self.lexicon.corpora) + 1,
            hints=_N_HINTS,
            kinds=len(KINDS) + 1,
            **{name: len(getattr(self.lexicon, name)) for name in self._ids},
        )

    def word(self, word: Word, corpus: int) -> tuple[int, ...]:
        """Lemma, POS, NER, corpus and hint."""
        return (
            self._ids["lemmas"].get(word.lemma, 0),
            self._ids["pos_tags"].get(word.pos, 0),
            self._ids["ner_tags"].get(word.ner, 0),
            corpus + 1,
            self._word_hint(word),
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
        """Kind, lemma and hint. The hint of a frame is the set of its numbered roles."""
        hint = 1
        if part.kind == FRAME:
            roles = self.lexicon.frame_roles.get(part.stem + self.lexicon.sense(part.stem), "")
            hint = 2 + sum(1 << number for number in range(6) if str(number) in roles)
        return KINDS.index(part.kind) + 1, self._ids["lemmas"].get(part.stem.lower(), 0), hint

    def _candidates(self, text: str, lemma: str, pos: str) -> tuple[str, ...]:
        return self.lexicon.candidates(Word(text, lemma, pos, "", 0, 0))

    def _word_hint(self, word: Word) -> int:
        """How the word relates to a known frame, and what kind of noun the lists call it."""
        frame = self.candidates(word.text, word.lemma, word.pos)[KINDS.index(FRAME)]
        if frame not in self.lexicon.senses:
            relation = 0
        elif frame == word.lemma:
            relation = 1 if self.lexicon.sense(frame) == "-01" else 2
        else:
            relation = 3 if (without_negation(word.lemma) or "")[:3] == frame[:3] else 4
        noun = ("", "actor", "relative").index(self.lexicon.noun_classes.get(word.lemma, ""))
        return 1 + 3 * relation + noun
