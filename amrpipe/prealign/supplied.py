"""A user's JAMR or ISI files, looked up by the sentences and graphs of a corpus."""

import html
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

from rapidfuzz.distance import Indel

from amrpipe.amr.graph import Alignment
from amrpipe.amr.isi import read_isi, with_markers
from amrpipe.amr.jamr import has_jamr, read_jamr
from amrpipe.amr.records import Record, read_records
from amrpipe.errors import InputError
from amrpipe.prealign.transfer import match_nodes, retokenize

_SAME_SENTENCE = 0.8  # corpora reuse ids such as "1", so the text has to be this similar too


class SuppliedAlignments:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._by_id: dict[str | None, list[Record]] = defaultdict(list)
        self._by_text: dict[str, list[Record]] = defaultdict(list)
        for path in paths:
            records = [record for record in read_records(path) if _is_aligned(record)]
            if not records:
                raise InputError(
                    f"{path} holds no alignments: expected JAMR's or ISI's '# ::alignments' "
                    "lines, or markers such as ~e.3"
                )
            for record in records:
                self._by_id[record.id].append(record)
                self._by_text[_letters(record)].append(record)

    def align(self, ours: Record, tokens: Sequence[str]) -> Alignment | None:
        """The spans of our nodes over `tokens`, or None if no file has this sentence."""
        theirs = self._find(ours)
        if theirs is None:
            return None
        their_tokens, alignment = (read_jamr if has_jamr(theirs) else read_isi)(theirs)
        spans = retokenize(alignment, their_tokens, tokens)
        twins = match_nodes(ours.tree(), theirs.tree())
        return [None if twin is None else spans[twin] for twin in twins]

    def _find(self, ours: Record) -> Record | None:
        text = _letters(ours)
        same_text = self._by_text.get(text, [])
        same_id = self._by_id.get(ours.id, []) if ours.id else []
        candidates = [
            record
            for record in same_id
            if Indel.normalized_similarity(text, _letters(record)) >= _SAME_SENTENCE
        ] or same_text
        if len(candidates) < 2:
            return next(iter(candidates), None)
        graph = _squeezed(ours)
        return next((record for record in candidates if _squeezed(record) == graph), candidates[0])


def _is_aligned(record: Record) -> bool:
    return "alignments" in record.metadata or with_markers(record.text, None) != record.text


def _letters(record: Record) -> str:
    """What is left of a sentence under any tokenisation."""
    text = normalize("NFC", html.unescape(record.sentence or ""))
    return "".join(filter(str.isalnum, text.lower()))


def _squeezed(record: Record) -> str:
    return "".join(with_markers(record.text, None).split())
