"""A large text as shards that are parsed by separate jobs, and joined as if it were one run."""

import shutil
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from amrpipe.amr.records import read_lines
from amrpipe.files import whole, whole_folder


def split_text(path: Path, folder: Path, lines_per_shard: int) -> None:
    """Each shard is named after the number of its first line, so names sort in the text's order."""
    lines = enumerate(read_lines(path, cut_long=True), 1)
    with whole_folder(folder) as draft:
        for first in lines:
            # With a byte-order mark of its own, a shard cannot lose a U+FEFF that starts its text.
            with (draft / f"{first[0]:012}.txt").open("w", encoding="utf-8-sig") as shard:
                part = chain([first], islice(lines, lines_per_shard - 1))
                shard.writelines(line + "\n" for _, line in part)


def parse_shard(
    model: Path,
    shard: Path,
    output: Path,
    *,
    source: str,
    device: str = "auto",
    threads: int | None = None,
) -> None:
    """Ids and warnings give the lines of the whole text, which is called `source`."""
    from amrpipe.inference.inputs import from_lines
    from amrpipe.inference.outputs import format_penman
    from amrpipe.inference.parser import load
    from amrpipe.inference.streams import limit_threads, parse_all

    limit_threads(threads)
    requests = from_lines(enumerate(read_lines(shard, cut_long=True), int(shard.stem)), source)
    parses = parse_all(load(model, device=device), requests)
    with whole(output) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(format_penman(parse) + "\n\n" for parse in parses)


def join_shards(paths: Iterable[Path], output: Path) -> None:
    with whole(output) as draft, draft.open("wb") as joined:
        for path in paths:
            with path.open("rb") as part:
                shutil.copyfileobj(part, joined)
