"""The yardstick for parsing speed: BART-base, which is amrlib's fastest parser.

Weights do not affect its time, so they are random. It decodes greedily in float32, in
length-sorted batches, as many pieces as the batch's longest gold graph takes without variables.
"""

from collections.abc import Sequence

import penman
import torch
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration

from amrpipe.features.hub import download

BATCH_SIZE = 32
_SAME_VOCABULARY = "FacebookAI/roberta-base"


class Seq2seq:
    def __init__(self, sentences: Sequence[str], graphs: Sequence[penman.Tree]) -> None:
        config = BartConfig(
            d_model=768,
            encoder_layers=6,
            decoder_layers=6,
            encoder_attention_heads=12,
            decoder_attention_heads=12,
            encoder_ffn_dim=3072,
            decoder_ffn_dim=3072,
            forced_eos_token_id=None,
        )
        self._model = BartForConditionalGeneration(config).eval()
        self._tokenizer = AutoTokenizer.from_pretrained(download(_SAME_VOCABULARY))
        pieces = self._tokenizer([without_variables(graph) for graph in graphs]).input_ids
        self._examples = sorted(
            zip(sentences, map(len, pieces), strict=True), key=lambda example: len(example[0])
        )

    @torch.inference_mode()
    def parse(self) -> None:
        for start in range(0, len(self._examples), BATCH_SIZE):
            sentences, lengths = zip(*self._examples[start : start + BATCH_SIZE], strict=True)
            pieces = self._model.generate(
                **self._tokenizer(list(sentences), padding=True, return_tensors="pt"),
                num_beams=1,
                do_sample=False,
                min_new_tokens=max(lengths),
                max_new_tokens=max(lengths),
            )
            self._tokenizer.batch_decode(pieces)


def without_variables(graph: penman.Tree) -> str:
    """(w / want-01 :ARG0 (b / boy)) becomes "( want-01 :ARG0 ( boy ) )"."""
    concepts = {variable: dict(branches)["/"] for variable, branches in graph.nodes()}

    def written(target: str | tuple) -> str:
        if isinstance(target, str):
            return concepts.get(target, target)
        variable, branches = target
        rest = (f" {role} {written(child)}" for role, child in branches if role != "/")
        return f"( {concepts[variable]}{''.join(rest)} )"

    return written(graph.node)
