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
        "pack", ("names", "roles", "entities", "templates"), "Re-categorisation rules."
    )
    vectors: str = _setting(
        "vectors",
        "FacebookAI/roberta-base",
        "`none`, `glove`, a GloVe-format file, or a Hugging Face model id or folder.",
    )
    alignments: tuple[str, ...] = _setting(
        "prealign",
        (),
        "For `alignment: fixed`: JAMR or ISI files, or `ldc` for the release's own. "
        "Without any, JAMR's rules align.",
    )

    epochs: Count = _setting("first-stage", 30, "The most epochs to train.")
    sinkhorn: bool = _setting("first-stage", True, "Normalise alignments over words and nodes.")
    overlap_weight: Weight = _setting("first-stage", 10.0, "λ, of the overlap regulariser.")
    soft_loss: bool = _setting("first-stage", True, "Use the soft concept loss.")

    alignment: Literal["latent", "fixed"] = _setting("train", "latent", "Learn alignments or not.")
    schedule: Literal["joint", "two-stage", "two-stage-tune-align"] = _setting(
        "train", "joint", "Train all at once, or relations after concepts."
    )
    relation_passes: Literal["multi", "one"] = _setting(
        "train", "multi", "Reread the sentence for each node, or read it once."
    )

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
