"""Lemmas, Penn tags and named entities from Stanza, over tokens that are already split."""

import hashlib
import os
from functools import cached_property
from pathlib import Path

import stanza
from stanza.resources.common import DEFAULT_MODEL_DIR

from amrpipe.errors import ResourceError

_PROCESSORS = "tokenize,pos,lemma,ner"
_SENTENCES_PER_CALL = 1000
_MAX_TOKEN_CHARACTERS = 100  # Stanza pads every word of a batch to the longest

Tags = tuple[str, str, str]  # lemma, Penn tag, and entity type or "O"


class StanzaTagger:
    """Uses the English models in Stanza's own folder, and never downloads."""

    def __init__(self, device: str = "cpu") -> None:
        try:
            self._pipeline = stanza.Pipeline(
                "en",
                dir=_model_folder(),
                processors=_PROCESSORS,
                tokenize_pretokenized=True,
                download_method=None,
                device=device,
                logging_level="CRITICAL",
            )
        except Exception as error:  # a missing or damaged model fails in many ways
            raise _unusable(_summary(error)) from error
        # Stanza leaves out a processor that its resources.json does not list.
        if absent := set(_PROCESSORS.split(",")) - set(self._pipeline.processors):
            raise _unusable(f"there is no {' or '.join(sorted(absent))} model")

    @cached_property
    def revision(self) -> str:
        """A hash of the models, the same wherever they are kept."""
        config = self._pipeline.config
        digest = hashlib.sha256()
        for path in config["pos_model_path"], config["lemma_model_path"], *config["ner_model_path"]:
            with Path(path).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def tag(self, sentences: list[list[str]]) -> list[list[Tags]]:
        tagged: list[list[Tags]] = [[] for _ in sentences]
        # Stanza fails on an empty sentence, and on an empty token.
        numbers = [number for number, tokens in enumerate(sentences) if tokens]
        for start in range(0, len(numbers), _SENTENCES_PER_CALL):
            batch = numbers[start : start + _SENTENCES_PER_CALL]
            shown = [[_as_shown(token) for token in sentences[number]] for number in batch]
            for number, sentence in zip(batch, self._pipeline(shown).sentences, strict=True):
                pairs = zip(sentences[number], sentence.tokens, strict=True)
                tagged[number] = [_tags(text, token) for text, token in pairs]
        return tagged


def fetch() -> None:
    """Download the English models, unless they load already."""
    try:
        StanzaTagger()
    except ResourceError:
        _download()
        StanzaTagger()


def _download() -> None:
    try:
        stanza.download("en", model_dir=_model_folder(), processors=_PROCESSORS)
    except Exception as error:  # of requests, the Hugging Face hub, or Stanza's hash check
        raise ResourceError(
            f"Cannot download Stanza's English models to {_model_folder()} ({_summary(error)}). "
            "Run `amrpipe fetch` on a machine that is online, set STANZA_RESOURCES_DIR to a copy "
            "of the models, or train with `--config annotator=lite`."
        ) from error


def _model_folder() -> str:
    return os.environ.get("STANZA_RESOURCES_DIR") or str(DEFAULT_MODEL_DIR)


def _unusable(cause: str) -> ResourceError:
    return ResourceError(
        f"Stanza's English models in {_model_folder()} are missing or damaged ({cause}). "
        "Run `amrpipe fetch CORPUS` or `amrpipe fetch --model DIR`, or set STANZA_RESOURCES_DIR "
        "to a copy of them."
    )


def _summary(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split()):.200}"


def _as_shown(token: str) -> str:
    return token.strip()[:_MAX_TOKEN_CHARACTERS] or "-"


def _tags(text: str, token: stanza.models.common.doc.Token) -> Tags:
    (word,) = token.words
    lemma = word.lemma if word.lemma and word.text == text else text
    entity = (token.ner or "O").split("-", 1)[-1]  # B-PERSON, of the BIOES scheme
    return lemma, word.xpos or "XX", entity
