"""Which word sequences to join, as "at least" is joined for the concept `at-least`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from amrpipe.amr.graph import Amr, split_sense, unquote
from amrpipe.annotate.annotator import phrases_from
from amrpipe.annotate.sentence import Sentence
from amrpipe.resources.morphology import word_set

# After a verb these more often open a phrase of their own than belong to the verb.
_PREPOSITIONS = word_set(
    "about across after against at by for from in into of on onto to upon with"
)


def learn_phrases(
    sentences: Sequence[Sentence], graphs: Sequence[Amr], frames: Iterable[str]
) -> list[str]:
    """The hyphenated frames, concepts and names, less those that training mostly leaves apart."""
    stems = [
        {unquote(n.label).lower() if n.constant else split_sense(n.label)[0] for n in graph.nodes}
        for graph in graphs
    ]
    listed = {split_sense(frame)[0] for frame in frames}
    candidates = {stem for stem in listed.union(*stems) if "-" in stem or "/" in stem}
    seen: Counter[str] = Counter()
    joined: Counter[str] = Counter()
    for sentence, concepts in zip(sentences, stems, strict=True):
        for place in range(len(sentence.words)):
            for _, phrase in phrases_from(sentence.words, place):
                if phrase in candidates:
                    seen[phrase] += 1
                    joined[phrase] += phrase in concepts
    return sorted(
        phrase
        for phrase in candidates
        if (2 * joined[phrase] >= seen[phrase] and joined[phrase])
        or (not seen[phrase] and phrase in listed and phrase.split("-")[-1] not in _PREPOSITIONS)
    )
