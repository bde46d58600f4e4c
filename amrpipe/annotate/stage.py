"""The annotate stage, and its table."""

import json
import logging
from pathlib import Path
from typing import Any

import pyarrow as pa

from amrpipe.annotate.annotator import Annotator, load_tagger
from amrpipe.annotate.phrases import learn_phrases
from amrpipe.annotate.sentence import Sentence, Utterance, Word
from amrpipe.config.settings import Settings
from amrpipe.corpus.splits import read_graphs, splits_in
from amrpipe.corpus.tables import GRAPHS, read_table, write_table
from amrpipe.files import whole_folder
from amrpipe.resources.lists import load_lists

_WORD = pa.struct(
    [(name, pa.string()) for name in ("text", "lemma", "pos", "ner")]
    + [("start", pa.int32()), ("end", pa.int32())]  # tokens, end-exclusive
)
SENTENCES = pa.schema(
    [
        ("id", pa.string()),
        ("text", pa.string()),
        ("tokens", pa.list_(pa.string())),
        ("offsets", pa.list_(pa.list_(pa.int32()))),  # the characters of each token
        ("words", pa.list_(_WORD)),
        ("refusal", pa.string()),  # null unless the sentence is past a limit
    ]
)

logger = logging.getLogger(__name__)


def annotate_corpus(corpus: Path, lists: Path | None, output: Path, settings: Settings) -> None:
    tagger = load_tagger(settings.annotator)
    annotator = Annotator(tagger)
    with whole_folder(output) as draft:
        for split in splits_in(corpus):
            utterances = read_utterances(corpus, split)
            sentences = Annotator(tagger).tag(utterances)
            if split == "train":
                graphs = read_graphs(corpus, split)
                phrases = learn_phrases(sentences, graphs, load_lists(lists).frames)
                annotator = Annotator(tagger, phrases)
            rows = map(_row, utterances, map(annotator.join, sentences))
            write_table(draft / f"{split}.parquet", rows, SENTENCES)
        described = {
            "version": 1,
            "revision": tagger.revision,
            "phrases": sorted(annotator.phrases),
        }
        (draft / "annotator.json").write_text(json.dumps(described), encoding="utf-8")


def read_utterances(corpus: Path, split: str) -> list[Utterance]:
    return [
        Utterance(row["sentence"], tuple(row["tokens"] or ()) or None, row["id"])
        for row in read_table(corpus / f"{split}.parquet", GRAPHS)
    ]


def read_sentences(annotated: Path, split: str) -> list[Sentence]:
    return [
        Sentence(
            row["tokens"],
            [(start, end) for start, end in row["offsets"]],
            [Word(**word) for word in row["words"]],
            row["refusal"],
        )
        for row in read_table(annotated / f"{split}.parquet", SENTENCES)
    ]


def _row(utterance: Utterance, sentence: Sentence) -> dict[str, Any]:
    if sentence.refusal:
        logger.warning("%s has %s and is treated as empty", utterance.id, sentence.refusal)
    words = [word._asdict() for word in sentence.words]
    return {"id": utterance.id, "text": utterance.text, **vars(sentence), "words": words}
