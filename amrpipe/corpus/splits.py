"""The splits in a stage's folder, and their gold graphs."""

from pathlib import Path

import penman

from amrpipe.amr.graph import Amr, from_tree
from amrpipe.corpus.tables import GRAPHS, read_table


def splits_in(folder: Path) -> list[str]:
    return [name for name in ("train", "dev", "test") if (folder / f"{name}.parquet").exists()]


def read_graphs(corpus: Path, split: str) -> list[Amr]:
    rows = read_table(corpus / f"{split}.parquet", GRAPHS)
    return [from_tree(penman.parse(row["graph"])) for row in rows]
