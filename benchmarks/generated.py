"""A meaningless corpus of `r2`'s shape: sentences of about 20 tokens, with a tail past 100."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import penman

from amrpipe.config.settings import Settings
from benchmarks.measuring import Usage, run_python

CORPUS = "generated"
R2_SIZE = 36_521

_N_DEV = 200
_SYLLABLES = [first + second for first in "bdfgklmnprtvz" for second in "aeiou"]
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)][::9]  # about 30,000
_ROLES = [f":ARG{n}" for n in (1, 0, 2, 3)] + [f":{word}" for word in _WORDS[:88]]
_N_UNSPOKEN = 500  # concepts that no word copies to
_VECTOR_SIZE = 300


def prepare(folder: Path, n_graphs: int, settings: Settings) -> tuple[Settings, dict[str, Usage]]:
    """Write the corpus, and take it through each stage before training as the workflow would."""
    random = np.random.default_rng(1)
    files = {split: str(folder / f"{split}.amr") for split in ("train", "dev")}
    for path, size in zip(files.values(), (n_graphs, _N_DEV), strict=True):
        with Path(path).open("w", encoding="utf-8") as file:
            file.writelines(_record(random) for _ in range(size))
    vectors = folder / "vectors.txt"
    with vectors.open("w", encoding="utf-8") as file:
        for word in _WORDS:
            print(word, *random.normal(size=_VECTOR_SIZE).round(3).tolist(), file=file)

    changes = {"annotator": "lite", "word_lists": False, "vectors": str(vectors), "epochs": 1}
    settings = settings.model_copy(update=changes)
    data = folder / "results" / CORPUS / "data"
    data.mkdir(parents=True)
    corpus, given = data / "corpus", ["--settings", settings.model_dump_json()]
    annotated, packed = data / settings.folder("annotate"), data / settings.folder("pack")
    commands = {
        "ingest": [CORPUS, corpus, "--corpora", json.dumps({CORPUS: files})],
        "annotate": [corpus, annotated, *given],
        "recategorize": [corpus, annotated, packed, *given],
        "lexicon": [corpus, annotated, packed, data / settings.folder("lexicon"), *given],
        "prealign": [corpus, annotated, data / settings.folder("prealign")],
        "encode": [annotated, data / settings.folder("vectors"), *given, "--threads", 1],
    }
    environment = {"AMRPIPE_DATA_DIR": str(folder), "AMRPIPE_DEVICE": "cpu"}
    return settings, {
        stage: run_python(["-m", "amrpipe", "stage", stage, *arguments], **environment)
        for stage, arguments in commands.items()
    }


def _record(random: np.random.Generator) -> str:
    length = int(np.clip(random.lognormal(2.8, 0.63), 2, 150))
    words = [_WORDS[rank] for rank in _zipf(random, len(_WORDS), length)]
    concepts = [word for word in words if random.random() < 0.55] or words[:1]
    concepts += [_WORDS[-1 - rank] for rank in _zipf(random, _N_UNSPOKEN, length // 12)]
    triples = [
        (f"n{node}", ":instance", concept + "-01" * (concept[-1] in "ae"))
        for node, concept in enumerate(concepts)
    ]
    for node, role in enumerate(_zipf(random, len(_ROLES), len(concepts) - 1), 1):
        triples.append((f"n{random.integers(node // 2, node)}", _ROLES[role], f"n{node}"))
    graph = penman.Graph(triples, metadata={"snt": " ".join(words)})
    return penman.encode(graph, indent=None) + "\n\n"


def _zipf(random: np.random.Generator, n_ranks: int, size: int) -> list[int]:
    return ((n_ranks + 1) ** random.random(size) - 1).astype(int).tolist()
