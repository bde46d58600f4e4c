"""What one training is to do, and where its files are."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from amrpipe import __version__
from amrpipe.config.settings import Settings


@dataclass(frozen=True)
class Job:
    settings: Settings
    seed: int
    corpus_name: str
    variant: str
    corpus: Path
    annotated: Path
    packed: Path
    lexicon: Path
    vectors: Path
    prealigned: Path | None
    first_stage: Path | None  # the model that a two-stage training starts from
    concepts_only: bool  # this is such a first stage
    model: Path
    metrics: Path
    checkpoints: Path
    tracking_uri: str | None
    device: str = "auto"
    threads: int | None = None

    def data_fingerprint(self) -> str:
        """A hash of all that training reads, which the test split is no part of."""
        folders = (self.corpus, self.annotated, self.packed, self.lexicon, self.vectors)
        digest = hashlib.sha256()
        for folder in filter(None, (*folders, self.prealigned, self.first_stage)):
            for path in sorted(folder.glob("[!.]*")):
                if path.name.split(".")[0] not in ("test", "report"):
                    with path.open("rb") as content:
                        digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()[:16]

    def identity(self, fingerprint: str) -> str:
        """Only a checkpoint with the same identity is resumed."""
        settings = self.settings.of_stage("train")
        return json.dumps([__version__, fingerprint, self.seed, self.concepts_only, settings])
