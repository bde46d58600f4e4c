import json
import os
import subprocess
import sys
from pathlib import Path

import penman
import pytest
from amr import AMR  # smatch's reader
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from amrpipe.amr.isi import read_isi
from amrpipe.amr.jamr import read_jamr
from amrpipe.amr.records import iter_records
from amrpipe.cli.app import build_app
from amrpipe.config.machine import usable_cores
from amrpipe.errors import InputError
from amrpipe.inference.inputs import from_lines
from amrpipe.inference.outputs import format_json, format_penman
from amrpipe.inference.parser import load
from amrpipe.inference.streams import limit_threads, parse_all

INPUTS = Path(__file__).parents[1] / "inputs"
SENTENCES = (INPUTS / "sentences.txt").read_bytes().decode()
# Words that the model knows lead it to copy the odd characters beside them into names and strings.
PIECES = st.one_of(
    st.text(st.characters(codec="utf-8", exclude_characters="\r\n"), max_size=8),
    st.text("\"\\()/:~#;,.-+'<>e01 \t\x00\x0b\x1c\x85\xa0\u2028\ufeff", max_size=6),
    st.sampled_from(
        ["Anna", "Mr. ", " in ", " sees ", " the boy ", "http://a.b/", "::id ", "~e.1"]
    ),
)
LINES = st.lists(PIECES, max_size=10).map("".join)


@pytest.fixture(scope="module")
def parser(tiny_model):
    return load(tiny_model)


@pytest.fixture
def parse(tiny_model, tmp_path):
    def run(text, *flags):
        path = tmp_path / "my text.txt"
        path.write_bytes(text.encode())
        arguments = ["parse", "--model", str(tiny_model), str(path), *flags]
        result = CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def command(tiny_model):
    return [sys.executable, "-m", "amrpipe", "parse", "--model", str(tiny_model)]


def read_back(text):
    """The records of an output, which penman and smatch must read as the same connected graphs."""
    records, graphs = list(iter_records(text.split("\n"), "output")), penman.loads(text)
    lines = iter(text.splitlines())
    for record, graph in zip(records, graphs, strict=True):
        assert graph.metadata["id"] == record.id
        assert len(set(graph.triples)) == len(graph.triples)
        penman.encode(graph)  # fails if the graph is not connected
        assert set(AMR.parse_AMR_line(AMR.get_amr_line(lines)).nodes) == graph.variables()
    assert not AMR.get_amr_line(lines)
    return records


@pytest.mark.parametrize("alignment_format", ["none", "isi", "jamr"])
def test_awkward_sentences(parse, alignment_format):
    records = read_back(parse(SENTENCES, "--alignment-format", alignment_format))
    assert [record.id for record in records] == [str(number) for number in range(1, 23)]
    for record, line in zip(records, SENTENCES.split("\n"), strict=False):
        assert record.sentence == line.replace("\x85", " ").strip()
        assert "".join(record.tokens) == "".join(line.split())
    assert records[5].text == records[20].text == "(a / amr-empty)"


def test_the_way_a_file_is_saved_does_not_matter(parse):
    saved = "\ufeff" + SENTENCES.replace("\n\n", "\n  \n").rstrip("\n").replace("\n", "\r\n")
    assert parse(saved) == parse(SENTENCES)


@settings(max_examples=40)
@given(st.lists(LINES, min_size=1, max_size=12))
def test_any_line_gives_one_graph_that_reads_back(parser, lines):
    parses = list(parse_all(parser, from_lines(enumerate(lines, 1), "lines")))
    marked, in_jamr = (
        read_back("\n\n".join(format_penman(one, style) for one in parses))
        for style in ("isi", "jamr")
    )
    for line, one, record, other in zip(lines, parses, marked, in_jamr, strict=True):
        assert read_isi(record) == read_jamr(other)
        assert record.tokens == one.tokens
        (json_line,) = format_json(one).splitlines()
        assert json.loads(json_line)["sentence"] == line


def test_python_gives_the_same(parse, parser):
    lines = ["The boy must not go.", "Anna sees a dog."]
    written = penman.loads(parse("\n".join(lines), "--alignment-format", "isi"))
    for graph, read in zip(parser.parse(lines, alignments=True), written, strict=True):
        assert graph == read
        assert penman.surface.alignments(graph) == penman.surface.alignments(read) != {}


def test_json_output_has_spans_and_probabilities_and_is_json_input(parse):
    output = parse("  The boy  sees a dog.", "--format", "jsonl")
    fields = json.loads(output)
    for node in fields["nodes"]:
        spelt = fields["sentence"][slice(*node["characters"])]
        assert spelt.split() == fields["tokens"][slice(*node["tokens"])]
    assert all(0 <= part["probability"] <= 1 for part in fields["nodes"] + fields["edges"])
    assert parse(output, "--input", "jsonl", "--format", "jsonl") == output


def test_penman_input_keeps_ids_and_tokens(parse):
    records = read_back(parse((INPUTS / "valid.amr").read_bytes().decode(), "--input", "penman"))
    assert len(records) == 15
    assert records[1].id == "marker-after-url"
    assert records[1].tokens == ["See", "this", "http://example.org/~x"]


def test_running_text_is_split_on_request(parse):
    records = read_back(parse("Dr. Wu left. We\nran.", "--split-sentences"))
    assert [(r.id, r.sentence) for r in records] == [("1.1", "Dr. Wu left."), ("1.2", "We ran.")]


def test_a_line_at_the_limit_is_parsed(parse):
    (record,) = read_back(parse("the boy sees dogs " * 128))
    assert len(record.tokens) == 512
    assert "refused" not in record.metadata


def test_long_lines_are_refused_in_place(command):
    text = "\n".join(["Go.", "go " * 513, "x" * 30_000_000, "Birds sing."])
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    records = read_back(done.stdout)
    reasons = [record.metadata.get("refused") for record in records]
    assert reasons == [None, "more than 512 tokens", "more than 20,000 characters", None]
    assert records[1].text == records[2].text == "(a / amr-empty)"
    assert done.stderr.splitlines() == [
        f"amrpipe: warning: standard input, line {line}: not parsed: {reasons[line - 1]}"
        for line in (2, 3)
    ]


def test_strict_stops_and_leaves_the_old_output(parse, tmp_path):
    output = tmp_path / "out.amr"
    assert parse("Go.", "-o", str(output), "--strict") == ""
    with pytest.raises(InputError, match=r"my text\.txt, line 2: more than 512 tokens"):
        parse("Run.\n" + "go " * 513, "-o", str(output), "--strict")
    assert output.read_text() == parse("Go.")


def test_endless_input_streams_and_a_closed_pipe_ends_it_quietly(command):
    endless = [sys.executable, "-c", "while True: print('Birds sing.')"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        subprocess.Popen(endless, **pipes) as source,
        subprocess.Popen(command, stdin=source.stdout, **pipes) as process,
    ):
        assert process.stdout.readline() == b"# ::id 1\n"
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 0


def test_progress_is_shown_on_a_terminal(command):
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(command, input=b"Go.\nRun.", stdout=subprocess.PIPE, stderr=terminal, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:  # noqa: PTH123
        assert b"2 sentences" in shown.read(10_000)


def test_threads_are_capped_at_the_cores():
    import torch

    before = torch.get_num_threads()
    limit_threads(10_000)
    capped = torch.get_num_threads()
    torch.set_num_threads(before)
    assert capped == usable_cores()


def test_a_missing_file_is_named_before_the_model_is_loaded():
    arguments = ["parse", "--model", "absent", "nothing.txt"]
    with pytest.raises(InputError, match=r"nothing\.txt does not exist"):
        CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)
