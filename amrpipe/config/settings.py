"""Every setting of one training, each marked with the first stage that reads it."""

import hashlib
import json
import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Stage = Literal["annotate", "pack", "lexicon", "vectors", "prealign", "first-stage", "train"]
Rule = Literal["names", "roles", "entities", "templates"]
Count = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, lt=1)]

_READS_FROM: dict[Stage, tuple[Stage, ...]] = {
    "annotate": (),
    "pack": ("annotate",),
    "lexicon": ("annotate", "pack"),
    "vectors": ("annotate",),
    "prealign": ("annotate",),
    "first-stage": ("annotate", "pack", "lexicon", "vectors"),
    "train": ("annotate", "pack", "lexicon", "vectors", "prealign", "first-stage"),
}


def _setting(stage: Stage | None, default: Any, description: str) -> Any:
    return Field(default, description=description, json_schema_extra={"stage": stage})


class Settings(BaseModel):
    """The defaults suit a few thousand graphs; the LDC corpora's entries hold the paper's."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seeds: Count = _setting(None, 1, "How many seeds to train.")

    annotator: Literal["lite", "stanza"] = _setting("annotate", "lite", "Lemmas, POS and NER.")
    word_lists: bool = _setting("annotate", True, "Use ISI's frame and word lists.")
    rules: tuple[Rule, ...] = _setting(
        "pack",
        ("names", "roles", "entities", "templates"),
        "Re-categorisation rules.",
    )
    min_count: Count | None = _setting(
        "pack", None, "How often a class must occur. By default 2 to 10, as the corpus grows."
    )
    vectors: str = _setting(
        "vectors",
        "FacebookAI/roberta-base",
        "`none`, `glove`, a GloVe-format file, or a Hugging Face model id or folder.",
    )
    encoder_layers: Count | None = _setting(
        "vectors", None, "Run only this many of an encoder's layers. By default, all."
    )
    attention: bool = _setting("vectors", False, "Relations see an encoder's attention weights.")
    alignments: tuple[str, ...] = _setting(
        "prealign",
        (),
        "For `alignment: fixed`: JAMR or ISI files, or `ldc` for the release's own. "
        "Without any, JAMR's rules align.",
    )

    lemma_size: Count = _setting("first-stage", 64, "Lemma and concept embeddings.")
    pos_size: Count = _setting("first-stage", 16, "Part-of-speech embeddings.")
    ner_size: Count = _setting("first-stage", 16, "Entity-type embeddings.")
    category_size: Count = _setting("first-stage", 32, "Node category embeddings.")
    concept_size: Count = _setting("first-stage", 128, "The concept BiLSTM, per direction.")
    aligner_size: Count = _setting("first-stage", 48, "The aligner's sentence BiLSTM.")
    node_size: Count = _setting("first-stage", 48, "The aligner's node BiLSTM.")
    root_size: Count = _setting("train", 32, "The root BiLSTM.")
    relation_size: Count = _setting("train", 96, "The relation BiLSTM.")
    relation_layers: Count = _setting("train", 1, "Its layers.")
    biaffine_size: Count = _setting("train", 96, "Head, dependent and root representations.")

    epochs: Count = _setting("first-stage", 25, "The most epochs to train.")
    patience: Count = _setting("first-stage", 8, "Stop after this many epochs with no better dev.")
    batch_size: Count = _setting("first-stage", 8, "Sentences in a batch, on average.")
    learning_rate: Positive = _setting("first-stage", 0.003, "Adam's rate.")
    rate_decay: bool = _setting("first-stage", True, "Lower the rate linearly to the last epoch.")
    adam_beta2: Share = _setting("first-stage", 0.9, "Adam's second decay rate.")
    weight_decay: Share = _setting("first-stage", 1e-5, "The share of each weight lost per step.")
    max_gradient_norm: Positive = _setting("first-stage", 10.0, "Gradients are clipped to this.")
    vector_scale: Positive = _setting("first-stage", 0.3, "The deviation that vectors are given.")
    dropout: Share = _setting("first-stage", 0.3, "On embeddings and states.")
    vector_dropout: Share = _setting("first-stage", 0.4, "On the frozen vectors.")
    id_dropout: Share = _setting("first-stage", 0.2, "How often an input id becomes unknown.")

    sinkhorn: bool = _setting("first-stage", True, "Normalise alignments over words and nodes.")
    sinkhorn_steps: Count = _setting("first-stage", 10, "Rounds of normalisation.")
    temperature: Positive = _setting("first-stage", 1.0, "t, of the alignment posterior.")
    prior_temperature: Positive = _setting("first-stage", 5.0, "t₀, of its prior.")
    kl: Literal["floor", "exact"] = _setting("first-stage", "floor", "The form of the KL term.")
    kl_weight: Weight = _setting("first-stage", 1.0, "Its weight.")
    overlap_weight: Weight = _setting("first-stage", 10.0, "λ, of the overlap regulariser.")
    soft_loss: bool = _setting("first-stage", True, "Use the soft concept loss.")
    locality: Weight = _setting("first-stage", 0.0, "Pulls linked nodes towards nearby words.")
    corpus_marker: bool = _setting(
        "lexicon", False, "Tell the model each sentence's corpus, and parse as the first does."
    )
    ensemble: Count = _setting("first-stage", 1, "Networks whose scores are averaged.")
    node_threshold: Share = _setting("first-stage", 0.5, "How likely a word's node must be.")

    alignment: Literal["latent", "fixed"] = _setting("train", "latent", "Learn alignments or not.")
    schedule: Literal["joint", "two-stage", "two-stage-tune-align"] = _setting(
        "train", "joint", "Train all at once, or relations after concepts."
    )
    relation_passes: Literal["multi", "one"] = _setting(
        "train", "multi", "Reread the sentence for each node, or not."
    )
    pair_features: bool = _setting("train", False, "Nonlinear pair scores that see word distance.")
    node_context: bool = _setting("train", False, "The relation BiLSTM sees each word's nodes.")
    proper_names: bool = _setting("train", False, "An unknown proper noun is a name or a month.")
    merge_entities: bool = _setting("train", True, "Repeats of a named entity are one node.")

    def threshold(self, n_graphs: int) -> int:
        return self.min_count or min(10, max(2, round(n_graphs**0.5 / 18)))

    def of_stage(self, stage: Stage) -> dict[str, Any]:
        """The settings on which the output of `stage` depends."""
        stages = [{"stage": name} for name in (stage, *_READS_FROM[stage])]
        fields = type(self).model_fields
        values = self.model_dump(mode="json")
        return {key: values[key] for key in values if fields[key].json_schema_extra in stages}

    def folder(self, stage: Stage) -> str:
        """The name under `data/` that all variants share if they agree on `of_stage`."""
        digest = hashlib.sha256(json.dumps(self.of_stage(stage), sort_keys=True).encode())
        hint = self.vectors.rstrip("/").split("/")[-1] if stage == "vectors" else self.annotator
        return f"{stage}-{re.sub(r'[^A-Za-z0-9.]+', '-', hint)[:40]}-{digest.hexdigest()[:8]}"
