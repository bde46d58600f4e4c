"""Parses and aligned records as `penman` graphs, as PENMAN text and as JSON lines."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import penman

from amrpipe.amr.addresses import mentions
from amrpipe.amr.graph import Alignment, Amr, Edge, Layout, Span, from_tree, lay_out, spanning_tree
from amrpipe.amr.isi import with_markers
from amrpipe.amr.jamr import jamr_headers
from amrpipe.amr.records import Record, header

if TYPE_CHECKING:
    from amrpipe.inference.result import Aligned, Parse

AlignmentFormat = Literal["isi", "jamr", "none"]

JSONL_VERSION = 1
MAX_DEPTH = 200  # penman recurses, and would fail to read a much deeper graph back

_INDENT = 6  # as in the AMR releases
_OLD_LINE = re.compile(r"[\s#]*::(?:node|root|edge|alignment-refused)(?:\s|$)", re.IGNORECASE)
_SENTENCE_KEY = re.compile(r"(?<![^\s#])::(?:snt|tok)(?:\s|$)|$", re.IGNORECASE)
# JAMR signs and dates its alignments on the same line.
_OLD_FIELD = re.compile(
    r"(?<![^\s#])::alignments(?!\S)(?:\s++(?:(?!::)\S++|::(?:annotator|date)(?!\S)))*+\s*+",
    re.IGNORECASE,
)
_UNESCAPED_BREAKS = re.compile("[\x85\u2028\u2029]")


def to_graph(parse: "Parse", alignments: bool = False) -> penman.Graph:
    layout = layout_of(parse.amr)
    if alignments:
        spans = [parse.alignment[node] for node in layout.nodes]
        graph = penman.decode(with_markers(penman.format(layout.tree, indent=None), spans))
    else:
        graph = penman.interpret(layout.tree)
    graph.metadata = {key: " ".join(value.splitlines()) for key, value in _metadata(parse).items()}
    return graph


def format_penman(parse: "Parse", alignment_format: AlignmentFormat = "none") -> str:
    """Headers and graph, with no line end after the graph."""
    return _format_parse(parse, layout_of(parse.amr), alignment_format)


def format_json(parse: "Parse", alignment_format: AlignmentFormat = "none") -> str:
    layout = layout_of(parse.amr)
    spans = [parse.alignment[node] for node in layout.nodes]
    graph = _describe(layout.tree, spans, parse.offsets)
    for node, number in zip(graph["nodes"], layout.nodes, strict=True):
        node["probability"] = round(float(parse.node_probabilities[number]), 4)
    for edge, number in zip(graph["edges"], layout.edges, strict=True):
        edge["probability"] = round(float(parse.edge_probabilities[number]), 4)
    text = _format_parse(parse, layout, alignment_format)
    return _json_line(parse.utterance.id, parse.utterance.text, parse, text, graph)


def format_aligned_penman(
    record: Record, aligned: "Aligned", alignment_format: AlignmentFormat
) -> str:
    """The record as it was written, but for its alignments and, if it had none, its tokens."""
    headers = _without_alignments(record.headers)
    if aligned.refusal:
        headers.append(header("alignment-refused", aligned.refusal))
        alignment_format = "none"
    elif record.tokens is None:
        headers.append(header("tok", _join(aligned.tokens)))
    if alignment_format == "jamr":
        headers += jamr_headers(record.tree(), aligned.alignment)
    text = with_markers(record.text, aligned.alignment if alignment_format == "isi" else None)
    return "\n".join([*(" ".join(line.splitlines()) for line in headers), text])


def format_aligned_json(
    record: Record, aligned: "Aligned", alignment_format: AlignmentFormat
) -> str:
    graph = _describe(record.tree(), aligned.alignment, aligned.offsets)
    text = format_aligned_penman(record, aligned, alignment_format)
    return _json_line(record.id, record.sentence or "", aligned, text, graph)


def layout_of(amr: Amr) -> Layout:
    while len(amr.nodes) > MAX_DEPTH and (shallower := _hang_deep_nodes_from_root(amr)) != amr:
        amr = shallower
    return lay_out(amr)


def _hang_deep_nodes_from_root(amr: Amr) -> Amr:
    edges = list(amr.edges)
    depths = {amr.root: 1}
    for node, number in spanning_tree(amr).items():
        source, role, target = edges[number]
        depths[node] = depths[target if node == source else source] + 1
        if depths[node] > MAX_DEPTH and not amr.nodes[node].constant:
            ends = (node, amr.root) if node == source else (amr.root, node)
            edges[number], depths[node] = Edge(ends[0], role, ends[1]), 2
    return replace(amr, edges=tuple(edges))


def _metadata(parse: "Parse") -> dict[str, str]:
    metadata = {"snt": parse.utterance.text.strip(), "tok": _join(parse.tokens)}
    if parse.refusal:
        metadata["refused"] = parse.refusal
    if parse.utterance.id is None:
        return metadata
    name = {"id": parse.utterance.id}
    # penman would take "::id" in a sentence for a key, and keeps the last value of each key.
    return metadata | name if "::id" in parse.utterance.text else name | metadata


def _join(tokens: Sequence[str]) -> str:
    """Splitting the result at white space gives as many tokens, so that indices hold."""
    return " ".join("_".join(token.split()) or "_" for token in tokens)


def _format_parse(parse: "Parse", layout: Layout, alignment_format: AlignmentFormat) -> str:
    lines = [header(key, value) for key, value in _metadata(parse).items()]
    text = penman.format(layout.tree, indent=_INDENT)
    if alignment_format != "none":
        spans = [parse.alignment[node] for node in layout.nodes]
        if alignment_format == "isi":
            text = with_markers(text, spans)
        else:
            lines += jamr_headers(layout.tree, spans)
    return "\n".join([*lines, text])


def _without_alignments(headers: Iterable[str]) -> list[str]:
    kept = []
    for line in headers:
        sentence = next(_SENTENCE_KEY.finditer(line)).start()  # whatever follows is text
        rest = _OLD_FIELD.sub("", line[:sentence]) + line[sentence:]
        if rest != line and rest.strip("# \t"):
            kept.append(rest.rstrip())
        elif rest == line and not _OLD_LINE.match(line):
            kept.append(line)
    return kept


def _describe(
    tree: penman.Tree, alignment: Alignment, offsets: Sequence[Span]
) -> dict[str, list[dict[str, Any]]]:
    amr = from_tree(tree)
    variables = [mention.variable for mention in mentions(tree) if mention.defines]
    nodes = [
        {
            "variable": variable,
            "label": node.label,
            "tokens": span,
            "characters": span and (offsets[span[0]][0], offsets[span[1] - 1][1]),
        }
        for variable, node, span in zip(variables, amr.nodes, alignment, strict=True)
    ]
    return {"nodes": nodes, "edges": [edge._asdict() for edge in amr.edges]}


def _json_line(
    name: str | None, sentence: str, result: "Parse | Aligned", text: str, graph: dict[str, Any]
) -> str:
    fields = {
        "version": JSONL_VERSION,
        "id": name,
        "sentence": sentence,
        "tokens": list(result.tokens),
        "refused": result.refusal,
        "penman": text,
        **graph,
    }
    line = json.dumps(fields, ensure_ascii=False)
    return _UNESCAPED_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
