import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from amrpipe.amr.records import Outline
from amrpipe.errors import InputError
from amrpipe.report.drawing import MAX_EDGES, MAX_REENTRANCIES, draw_graph
from amrpipe.report.gallery import draw_file
from amrpipe.report.markup import printable

TWO_GRAPHS = """\
# ::id owl
# ::snt The owl does not want to sleep.
(w / want-01~e.4 :polarity - :ARG0 (o / owl) :ARG1 (s / sleep-01 :ARG0 o))

(f / fox :ARG0-of (r / run-02 :polarity -) :polarity -)
"""


def texts(svg, kind):
    groups = [g for g in ElementTree.fromstring(svg).iter() if g.get("class") == kind]
    return ["".join(group.itertext()).replace("\xa0", " ").strip() for group in groups]


@pytest.fixture
def graphs(tmp_path):
    path = tmp_path / "my graphs.amr"
    path.write_text(TWO_GRAPHS)
    return path


def test_an_image_holds_every_node_and_edge_of_every_graph(graphs, tmp_path):
    draw_file(graphs, tmp_path / "out.svg")
    svg = (tmp_path / "out.svg").read_bytes()
    assert texts(svg, "caption") == ["The owl does not want to sleep."]
    assert sorted(texts(svg, "node")) == [*"---", "fox", "owl", "run-02", "sleep-01", "want-01"]
    assert sorted(texts(svg, "edge")) == [":ARG0", ":ARG0", ":ARG0-of", ":ARG1"] + [":polarity"] * 3


def test_graphs_are_stacked_inside_the_image(graphs, tmp_path):
    draw_file(graphs, tmp_path / "out.svg")
    image, bottom = ElementTree.parse(tmp_path / "out.svg").getroot(), 0
    for panel in image.findall("{*}g"):
        left, top = map(int, re.findall(r"\d+", panel.get("transform")))
        assert top > bottom
        assert left + int(panel[0].get("width")) < int(image.get("width"))
        bottom = top + int(panel[0].get("height"))
    assert 0 < bottom < int(image.get("height"))


def test_a_page_has_a_drawing_for_each_graph(graphs, tmp_path):
    draw_file(graphs, tmp_path / "OUT.HTML")
    page = (tmp_path / "OUT.HTML").read_text()
    assert page.count("<svg") == 2
    assert all(text in page for text in ("The owl does not want", "Graph 2", "want-01~e.4"))


@pytest.mark.parametrize("label", ["<b>x</b>", "<>", "a\\Nb\\", "&amp; &#60;", '"{a|b}"', "日本"])
def test_labels_stay_text(label):
    svg = draw_graph(Outline({"<a>": label}, [("<a>", label, label + "!")])).svg
    assert texts(svg, "node") == [label, label + "!"]
    assert texts(svg, "edge") == [label]


@settings(max_examples=60)
@given(st.text(min_size=1, max_size=30))
def test_any_label_gives_well_formed_svg_that_shows_it(label):
    svg = draw_graph(Outline({"a": f"[{label}]"}, [])).svg
    assert texts(svg, "node") == [printable(f"[{label}]").replace("\xa0", " ")]


def test_only_marked_parts_are_dashed():
    graph = Outline({"r": "run-02", "f": "fox"}, [("r", ":ARG0", "f"), ("r", ":polarity", "-")])
    svg = draw_graph(graph, {("f", "/", "fox"), ("r", ":polarity", "-")}).svg
    dashed = [
        "".join(group.itertext()).strip()
        for group in ElementTree.fromstring(svg).iterfind(".//g/g")
        if any(shape.get("stroke-dasharray") for shape in group)
    ]
    assert sorted(dashed) == ["-", ":polarity", "fox"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (TWO_GRAPHS, "out.png", r"\.svg or \.html"),
        ("# nothing\n", "out.svg", "holds no graph"),
        (TWO_GRAPHS + "\n(a / b :ARG0 (c / d)", "out.svg", "line 7: a closing bracket is missing"),
        ("(a / b" + " :op1 1" * (MAX_EDGES + 1) + ")", "out.svg", "too large to draw"),
        ("(a / b" + " :op1 a" * (MAX_REENTRANCIES + 1) + ")", "out.svg", "too large to draw"),
    ],
    ids=["suffix", "empty", "broken", "edges", "re-entrancies"],
)
def test_bad_input_is_named_and_the_old_output_kept(graphs, tmp_path, text, name, message):
    graphs.write_text(text)
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=message):
        draw_file(graphs, tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


def test_the_input_is_never_overwritten(graphs):
    misnamed = graphs.rename(graphs.with_suffix(".html"))
    with pytest.raises(InputError, match="name another output"):
        draw_file(misnamed, misnamed)
    assert misnamed.read_text() == TWO_GRAPHS


def test_an_output_that_cannot_be_written_is_named(graphs):
    with pytest.raises(InputError, match="cannot write"):
        draw_file(graphs, graphs / "out.svg")


def test_the_command_reads_standard_input_and_needs_no_program_on_the_path(tmp_path):
    command = [sys.executable, "-m", "amrpipe", "draw", "-", "-o", tmp_path / "out.svg"]
    environment = {"PATH": "", "HOME": str(tmp_path)}
    done = subprocess.run(
        command, input=TWO_GRAPHS, text=True, capture_output=True, env=environment
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "owl" in texts((tmp_path / "out.svg").read_bytes(), "node")
