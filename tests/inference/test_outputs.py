import json
import random

import penman
import pytest
from amr import AMR  # smatch's reader
from penman import surface

from amrpipe.amr.graph import Amr, Edge, Node, from_tree
from amrpipe.amr.isi import read_isi
from amrpipe.amr.jamr import read_jamr
from amrpipe.amr.records import iter_records
from amrpipe.annotate.sentence import Utterance
from amrpipe.inference.outputs import format_json, format_penman, to_graph
from amrpipe.inference.result import Parse

# The root is not the first node, so numbers change when the graph is laid out.
AMR_OF_CATS = Amr(
    (Node("cat"), Node("-", constant=True), Node("nap-01")),
    (Edge(2, ":ARG0", 0), Edge(2, ":polarity", 1)),
    root=2,
)


def cats(text="Cats never nap", tokens=("Cats", "never", "nap")):
    return Parse(
        utterance=Utterance(text, None, "a"),
        tokens=list(tokens),
        offsets=[(0, 4), (5, 10), (11, 14)],
        amr=AMR_OF_CATS,
        alignment=[(0, 1), (1, 2), (2, 3)],
        node_probabilities=[0.1, 0.2, 0.3],
        edge_probabilities=[0.4, 0.5],
        refusal=None,
    )


def only_record(text):
    (record,) = iter_records(text.split("\n"), "output")
    return record


def test_penman_text():
    assert format_penman(cats(), "isi").split("\n") == [
        "# ::id a",
        "# ::snt Cats never nap",
        "# ::tok Cats never nap",
        "(n / nap-01~e.2",
        "      :polarity -~e.1",
        "      :ARG0 (c / cat~e.0))",
    ]
    assert "~" not in format_penman(cats())


def test_both_formats_hold_the_same_alignment():
    from_jamr = read_jamr(only_record(format_penman(cats(), "jamr")))
    assert from_jamr == read_isi(only_record(format_penman(cats(), "isi")))


def test_graphs_equal_the_text():
    graph, read = to_graph(cats(), True), penman.decode(format_penman(cats(), "isi"))
    assert graph == read == to_graph(cats(), False)
    assert graph.metadata == read.metadata
    assert surface.alignments(graph)["c", ":instance", "cat"].indices == (0,)
    assert not surface.alignments(to_graph(cats(), False))


def test_json_keeps_each_figure_with_its_node_or_edge():
    fields = json.loads(format_json(cats()))
    assert [tuple(node.values()) for node in fields["nodes"]] == [
        ("n", "nap-01", [2, 3], [11, 14], 0.3),
        (None, "-", [1, 2], [5, 10], 0.2),
        ("c", "cat", [0, 1], [0, 4], 0.1),
    ]
    assert fields["edges"] == [
        {"source": 0, "role": ":polarity", "target": 1, "probability": 0.5},
        {"source": 0, "role": ":ARG0", "target": 2, "probability": 0.4},
    ]
    assert fields["penman"] == format_penman(cats())


def test_no_text_breaks_a_header_or_a_json_line():
    parse = cats("a\x85(b\u2028::id c\nd", ("12\xa0500", "x\ny", "z"))
    for text in format_penman(parse, "jamr"), penman.encode(to_graph(parse, False)):
        (graph,) = penman.loads(text)
        assert graph.metadata["id"] == "a"
        assert graph.metadata["tok"] == "12_500 x_y z"
        assert only_record(text).sentence == "a (b ::id c d"
    (line,) = format_json(parse).splitlines()
    assert json.loads(line)["sentence"] == parse.utterance.text


@pytest.mark.parametrize("extra_edges", [0, 20])
def test_deep_graphs_read_back_with_all_their_nodes(extra_edges):
    size, rng = 1500, random.Random(1)
    edges = [Edge(n, ":ARG1", n + 1) if n % 3 else Edge(n + 1, ":mod", n) for n in range(size - 1)]
    edges += [Edge(rng.randrange(size), ":ARG2", rng.randrange(size)) for _ in range(extra_edges)]
    amr = Amr(tuple(Node(f"c{n}") for n in range(size)), tuple(edges))
    parse = Parse(Utterance("a"), ["a"], [(0, 1)], amr, [(0, 1)] * size, [], [], None)
    text = format_penman(parse, "isi")
    read = from_tree(only_record(text).tree())
    assert (set(read.nodes), len(read.edges)) == (set(amr.nodes), len(edges))
    assert penman.decode(penman.encode(to_graph(parse, True))) == penman.decode(text)
    assert len(AMR.parse_AMR_line(AMR.get_amr_line(text.split("\n"))).nodes) == size
