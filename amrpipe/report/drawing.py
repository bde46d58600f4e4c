"""One graph as SVG, laid out by the Graphviz inside pygraphviz's wheel."""

import html
import os
from collections.abc import Collection
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

import pygraphviz
from markupsafe import Markup

from amrpipe.amr.graph import split_sense
from amrpipe.amr.records import Outline
from amrpipe.report.markup import printable

MAX_EDGES = 1000
MAX_REENTRANCIES = 100  # these, more than size, are what makes a layout slow
MAX_LABEL_CHARACTERS = 60

Branch = tuple[str, str, str]  # variable, role and target as written; "/" leads to the concept

_FONT = "Helvetica"
_FRAME = {"fillcolor": "#dbe9f8", "color": "#4f7fb5"}
_CONCEPT = {"fillcolor": "#f1f3f6", "color": "#7d8896"}
_CONSTANT = {"fillcolor": "#fdf6dd", "color": "#b39a45", "style": "filled"}
_MARKED_NODE = {"fillcolor": "#fde0d9", "color": "#c2331b", "fontcolor": "#8f1f0c"}
_MARKED_EDGE = {"color": "#c2331b", "fontcolor": "#c2331b", "style": "dashed", "penwidth": 1.5}


class Drawing(NamedTuple):
    svg: Markup  # an <svg> element with no ids, so that many can share a page
    width: int  # in pixels
    height: int


def fits(graph: Outline) -> bool:
    mentions = sum(target in graph.concepts for _, _, target in graph.branches)
    reentrancies = mentions - (len(graph.concepts) - 1)
    return len(graph.branches) <= MAX_EDGES and reentrancies <= MAX_REENTRANCIES


def draw_graph(graph: Outline, marked: Collection[Branch] = ()) -> Drawing:
    """Draw a graph the way it is written, with the `marked` parts red and dashed."""
    _load_fonts()
    dot = pygraphviz.AGraph(directed=True, strict=False, ranksep=0.22, nodesep=0.22)
    # Unbounded, the search for tidy positions takes minutes on a tangled graph.
    dot.graph_attr.update(bgcolor="transparent", nslimit=4, nslimit1=4)
    dot.node_attr.update(fontname=_FONT, fontsize=13, shape="box", style="rounded,filled")
    dot.node_attr.update(width=0.4, height=0.34, margin="0.11,0.04", fontcolor="#1c2430")
    dot.edge_attr.update(fontname=_FONT, fontsize=11, color="#7d8896", fontcolor="#46505e")
    dot.edge_attr.update(arrowsize=0.65)

    # Graphviz gets numbers for names, so that users' text reaches it through labels alone.
    numbers = {variable: number for number, variable in enumerate(graph.concepts)}
    for variable, concept in graph.concepts.items():
        look = _FRAME if split_sense(concept)[1] else _CONCEPT
        if (variable, "/", concept) in marked:
            look = {**_MARKED_NODE, "style": "rounded,filled,dashed"}
        is_root = numbers[variable] == 0
        dot.add_node(numbers[variable], label=_label(concept), penwidth=1 + 1.2 * is_root, **look)
    for unused_number, branch in enumerate(graph.branches, len(numbers)):
        variable, role, target = branch
        if target not in numbers:
            look = {**_MARKED_NODE, "style": "filled,dashed"} if branch in marked else _CONSTANT
            dot.add_node(unused_number, label=_label(target), **look)
        ends = numbers[variable], numbers.get(target, unused_number)
        dot.add_edge(*ends, label=f" {_label(role)} ", **(_MARKED_EDGE if branch in marked else {}))
    return _embeddable(dot.draw(format="svg", prog="dot"))


def _label(text: str) -> str:
    """Graphviz reads <...> as HTML, and expands entities and backslash sequences."""
    return html.escape(printable(text, MAX_LABEL_CHARACTERS), quote=False).replace("\\", "\\\\")


def _embeddable(document: bytes) -> Drawing:
    root = ElementTree.fromstring(document)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("id", None)
        element[:] = [child for child in element if not child.tag.endswith("}title")]
        if "font-family" in element.attrib:
            element.set("font-family", "Helvetica,Arial,sans-serif")
    width, height = (round(float(root.attrib[side][: -len("pt")])) for side in ("width", "height"))
    root.attrib.update(width=str(width), height=str(height))
    return Drawing(Markup(ElementTree.tostring(root, encoding="unicode")), width, height)


@cache
def _load_fonts() -> None:
    """The wheel's old fontconfig complains of a newer system's files, once, on standard error."""
    standard_error = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        pygraphviz.AGraph(label="text", fontname=_FONT).draw(format="svg", prog="dot")
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)
