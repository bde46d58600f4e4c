import logging

from amrpipe.inference.inputs import read_requests
from amrpipe.inference.outputs import format_penman
from amrpipe.inference.parser import load
from amrpipe.inference.shards import join_shards, parse_shard, split_text
from amrpipe.inference.streams import parse_all

LINES = ["Birds sing.", "", "\ufeffThe boy\x85runs.", "go " * 600, "Cats nap."]


def test_shards_join_to_the_output_of_one_run(tiny_model, tmp_path, caplog):
    text = tmp_path / "text.txt"
    text.write_bytes("\r\n".join(LINES).encode())
    split_text(text, tmp_path / "shards", 2)
    shards = sorted((tmp_path / "shards").iterdir())
    assert [int(shard.stem) for shard in shards] == [1, 3, 5]
    with caplog.at_level(logging.WARNING):
        for shard in shards:
            parse_shard(tiny_model, shard, shard.with_suffix(".amr"), source="text.txt")
    assert "text.txt, line 4: not parsed" in caplog.text
    join_shards([shard.with_suffix(".amr") for shard in shards], tmp_path / "all.amr")

    parses = parse_all(load(tiny_model), read_requests(text, "text"))
    expected = "".join(format_penman(parse) + "\n\n" for parse in parses)
    assert (tmp_path / "all.amr").read_bytes().decode() == expected


def test_an_empty_text_has_no_shards(tmp_path):
    (tmp_path / "text.txt").touch()
    split_text(tmp_path / "text.txt", tmp_path / "shards", 2)
    assert not list((tmp_path / "shards").iterdir())
    join_shards([], tmp_path / "all.amr")
    assert (tmp_path / "all.amr").read_bytes() == b""
