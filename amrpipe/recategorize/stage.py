"""The re-categorise stage: its table, and how faithful the packing is."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa

from amrpipe.amr.graph import Amr
from amrpipe.annotate.stage import read_sentences
from amrpipe.config.settings import Settings
from amrpipe.corpus.splits import read_graphs, splits_in
from amrpipe.corpus.tables import read_table, write_table
from amrpipe.files import whole_folder
from amrpipe.recategorize.nodes import Packed, part_of
from amrpipe.recategorize.packer import Packer, unpack
from amrpipe.recategorize.view import Group
from amrpipe.resources.lists import load_lists
from amrpipe.resources.morphology import listed_stems

_GROUP = pa.struct(
    [(name, pa.string()) for name in ("category", "label", "aux", "rule")]
    + [("members", pa.list_(pa.int32()))]  # nodes, numbered in the order of their definition
)
GROUPS = pa.schema([("groups", pa.list_(_GROUP))])


def recategorize_corpus(
    corpus: Path, annotated: Path, lists: Path | None, output: Path, settings: Settings
) -> None:
    packer = Packer(rules=settings.rules, listed=listed_stems(load_lists(lists)))
    report: dict[str, Any] = {"version": 1}
    with whole_folder(output) as draft:
        for split in splits_in(corpus):
            graphs = read_graphs(corpus, split)
            words = [sentence.words for sentence in read_sentences(annotated, split)]
            if split == "train":
                pairs = list(zip(graphs, words, strict=True))
                packer = packer.fitted(pairs, settings.threshold(len(graphs)))
            packed = list(map(packer.pack, graphs, words))
            write_table(draft / f"{split}.parquet", map(_row, packed), GROUPS)
            fired = Counter(group.rule for groups in packed for group in groups)
            report[split] = {"fired": dict(fired.most_common()), **round_trip(graphs, packed)}
        (draft / "packer.json").write_text(packer.model_dump_json(), encoding="utf-8")
        (draft / "report.json").write_text(json.dumps(report, indent=2), encoding="utf-8")


def round_trip(graphs: list[Amr], packed: list[list[Group]]) -> dict[str, float]:
    """Count nodes before, while and after packing; senses and wiki links aside."""
    n_gold = n_unpacked = n_matched = 0
    for graph, groups in zip(graphs, packed, strict=True):
        links = {edge.target for edge in graph.edges if edge.role == ":wiki"}
        gold = Counter(part_of(n).stem for i, n in enumerate(graph.nodes) if i not in links)
        restored = unpack([group.packed for group in groups])
        unpacked = Counter(part.stem for parts in restored for part in parts)
        n_gold += gold.total()
        n_unpacked += unpacked.total()
        n_matched += (gold & unpacked).total()
    return {
        "gold_nodes": n_gold,
        "packed_nodes": sum(map(len, packed)),
        "unpacked_nodes": n_unpacked,
        "matched_nodes": n_matched,
        "f1": 2 * n_matched / (n_gold + n_unpacked),
    }


def read_groups(packed: Path, split: str) -> list[list[Group]]:
    return [
        [
            Group(Packed(g["category"], g["label"], g["aux"]), tuple(g["members"]), g["rule"])
            for g in row["groups"]
        ]
        for row in read_table(packed / f"{split}.parquet", GROUPS)
    ]


def _row(groups: list[Group]) -> dict[str, Any]:
    return {
        "groups": [
            {**group.packed._asdict(), "rule": group.rule, "members": group.members}
            for group in groups
        ]
    }
