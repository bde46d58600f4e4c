"""Alignment F1: the rules against real JAMR, and the rules and a model against manual alignments.

A node is right if its first aligned token lies in its reference span. Precision is over the nodes
that the system aligns and recall over those that the reference aligns; `:wiki` values are left out.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from amrpipe.amr.addresses import isi_addresses, mentions
from amrpipe.amr.graph import Amr, from_tree
from amrpipe.amr.jamr import read_jamr
from amrpipe.amr.records import read_records
from amrpipe.annotate.sentence import Utterance
from amrpipe.inference.result import Aligned
from amrpipe.inference.streams import Pairs, align_with_rules


class Example(NamedTuple):
    utterance: Utterance
    amr: Amr
    reference: dict[int, set[int]]  # the tokens of each aligned node


class Counts(NamedTuple):
    right: int
    system: int
    reference: int

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.system + self.reference)


def jamr_examples(path: Path) -> list[Example]:
    examples = []
    for record in read_records(path):
        tokens, spans = read_jamr(record)
        reference = {node: set(range(*span)) for node, span in enumerate(spans) if span}
        utterance = Utterance(" ".join(tokens), tuple(tokens), record.id)
        examples.append(Example(utterance, from_tree(record.tree()), reference))
    return examples


def manual_examples(path: Path, corpus: Path) -> list[Example]:
    """LEAMR's alignments have ISI's addresses, and count the words of `::snt`."""
    records = {record.id: record for record in read_records(corpus)}
    examples = []
    for name, groups in json.loads(path.read_text(encoding="utf-8")).items():
        tree, sentence = records[name].tree(), records[name].sentence or ""
        written = mentions(tree)
        at = dict(zip(isi_addresses(written), written, strict=True))
        reference = defaultdict(set)
        for group in groups:
            for address in group["nodes"]:
                reference[at[address].node].update(group["tokens"])
        utterance = Utterance(sentence, tuple(sentence.split()), name)
        examples.append(Example(utterance, from_tree(tree), dict(reference)))
    return examples


def measure(align: Callable[[Pairs], Iterator[Aligned]], examples: list[Example]) -> Counts:
    right = system = reference = 0
    results = align((example.utterance, example.amr) for example in examples)
    for example, aligned in zip(examples, results, strict=True):
        wiki = {target for _, role, target in example.amr.edges if role == ":wiki"}
        for node, span in enumerate(aligned.alignment):
            if node not in wiki:
                tokens = example.reference.get(node, set())
                right += span is not None and span[0] in tokens
                system += span is not None
                reference += bool(tokens)
    return Counts(right, system, reference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jamr", type=Path, nargs="+", default=[], help="files of JAMR's output")
    parser.add_argument("--gold", type=Path, help="LEAMR's manual alignments, as JSON")
    parser.add_argument("--corpus", type=Path, help="the AMR file that --gold refers to")
    parser.add_argument("--model", type=Path, help="a model folder, measured against --gold")
    arguments = parser.parse_args()
    if not (arguments.jamr or arguments.gold):
        parser.error("give --jamr or --gold")
    if (arguments.gold or arguments.model) and not (arguments.gold and arguments.corpus):
        parser.error("--gold needs --corpus, and --model needs both")

    runs = [("rules", align_with_rules, path, jamr_examples(path)) for path in arguments.jamr]
    if arguments.gold:
        examples = manual_examples(arguments.gold, arguments.corpus)
        runs.append(("rules", align_with_rules, arguments.gold, examples))
        if arguments.model:
            from amrpipe.inference.aligner import load_aligner

            runs.append(("model", load_aligner(arguments.model).align, arguments.gold, examples))
    print("| Aligner | Reference | Sentences | Nodes | Precision | Recall | F1 |")
    print("|---|---|---|---|---|---|---|")
    for name, align, path, examples in runs:
        counts = measure(align, examples)
        precision, recall = counts.right / counts.system, counts.right / counts.reference
        print(
            f"| {name} | {path.name} | {len(examples)} | {counts.reference} "
            f"| {precision:.3f} | {recall:.3f} | {counts.f1:.3f} |"
        )


if __name__ == "__main__":
    main()
