"""The first stage: a corpus's files become one checked table for each split."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import Any

from amrpipe.amr.records import Record, header, read_records
from amrpipe.corpus import ldc
from amrpipe.corpus.sources import Part, Sources
from amrpipe.corpus.tables import GRAPHS, write_table
from amrpipe.errors import ConfigError, InputError
from amrpipe.files import whole, whole_folder
from amrpipe.resources.downloads import fetch_file

log = logging.getLogger(__name__)

FORMAT_VERSION = 1

Row = dict[str, Any]  # of the schema GRAPHS


def ingest(sources: Sources, output_folder: Path, gold_folder: Path) -> None:
    """Write `<split>.parquet` and `corpus.json`, and in `gold_folder` `{dev,test}.gold.amr`."""
    splits = {
        split: [row for part in parts for row in _read_part(part, split)]
        for split, parts in sources.splits.items()
    }
    _warn_of_shared_sentences(sources.name, splits)
    sizes = {split: len(rows) for split, rows in splits.items()}
    summary = {"version": FORMAT_VERSION, "corpora": sources.corpora, "sizes": sizes}

    with ExitStack() as outputs:
        folder = outputs.enter_context(whole_folder(output_folder))
        (folder / "corpus.json").write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")
        for split, rows in splits.items():
            write_table(folder / f"{split}.parquet", rows, GRAPHS)
            if split != "train":
                gold = outputs.enter_context(whole(gold_folder / f"{split}.gold.amr"))
                gold.write_text("".join(map(_gold_record, rows)), encoding="utf-8", newline="")
    if "test" not in splits:
        (gold_folder / "test.gold.amr").unlink(missing_ok=True)  # of an earlier config
    log.info("%s: %s", sources.name, ", ".join(f"{n:,} {split}" for split, n in sizes.items()))


def write_ldc_alignments(sources: Sources, output: Path) -> None:
    """Join in one file the ISI alignments of each LDC release in the training split."""
    releases = dict.fromkeys(part.path for part in sources.splits["train"] if part.kind == "ldc")
    if not releases:
        raise ConfigError(
            f"`alignments` names ldc, but the training split of {sources.name} has no LDC release. "
            "Name alignment files instead, or none to align by rules."
        )
    with whole(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        for release in releases:
            for record in ldc.read_split(release, "alignments", "train"):
                file.write("\n".join([*record.headers, record.text]) + "\n\n")


def _read_part(part: Part, split: str) -> list[Row]:
    rows = []
    graphs_in_file: Counter[str] = Counter()
    for record in _records(part, split):
        graphs_in_file[record.source] += 1
        rows.append(
            {
                "id": record.id or _made_up_id(record.source, graphs_in_file[record.source]),
                "sentence": record.sentence,
                "tokens": record.tokens or None,
                "graph": record.text,
                "corpus": part.corpus,
                "source": record.source,
                "line": record.line,
            }
        )
    if not rows:
        raise InputError(f"{part.path} holds no graphs for the {split} split.")
    if part.published_size not in (None, len(rows)):
        log.warning(
            f"The {split} split of {part.corpus} in {part.path} has {len(rows):,} graphs, and the "
            f"published one has {part.published_size:,}. Scores may not compare with others'."
        )
    return rows


def _records(part: Part, split: str) -> Iterator[Record]:
    if part.kind == "ldc":
        return ldc.read_split(part.path, "amrs", split)
    if part.kind == "public":
        fetch_file(part.path.name, part.path.parent)
    ldc.require_size(part.path, part.path.stat().st_size, ldc.MAX_TEXT_BYTES)
    records = read_records(part.path)
    if (numbers := part.id_numbers) is None:
        return records
    return (record for record in records if int(str(record.id).rpartition(".")[2]) in numbers)


def _made_up_id(source: str, number: int) -> str:
    """
    >>> _made_up_id("texts/my graphs.txt", 3)
    'my_graphs.3'
    """
    return f"{'_'.join(Path(source).stem.split())}.{number}"


def _gold_record(row: Row) -> str:
    lines = [header("id", row["id"]), header("snt", row["sentence"])]
    if row["tokens"]:
        lines.append(header("tok", " ".join(row["tokens"])))
    return "\n".join([*lines, row["graph"]]) + "\n\n"


def _warn_of_shared_sentences(name: str, splits: dict[str, list[Row]]) -> None:
    # Case and spacing aside, so that a tokenised copy of a sentence counts.
    keys = {
        split: ["".join(row["sentence"].casefold().split()) for row in rows]
        for split, rows in splits.items()
    }
    for earlier, later in combinations(splits, 2):
        known = set(keys[earlier])
        shared = [row for row, key in zip(splits[later], keys[later], strict=True) if key in known]
        if shared:
            log.warning(
                f"{name}: {len(shared):,} of the {len(splits[later]):,} {later} sentences also "
                f"occur in {earlier}; the first is {shared[0]['id']}, {shared[0]['sentence']!r:.80}"
            )
