"""Every graph of a file under its sentence, as one SVG image or one HTML page."""

import textwrap
import unicodedata
from pathlib import Path
from typing import NamedTuple

from amrpipe.amr.records import Record, read_records
from amrpipe.errors import InputError
from amrpipe.files import write_text
from amrpipe.report.drawing import MAX_EDGES, MAX_REENTRANCIES, Drawing, draw_graph, fits
from amrpipe.report.markup import render

_MARGIN = 16
_LINE_HEIGHT = 20
_CHARACTER_WIDTH = 8  # a generous mean for the captions' 14-pixel type
_LINE_CHARACTERS = 90


class _Panel(NamedTuple):
    captions: list[tuple[int, str]]  # the baseline and text of each line
    top: int
    drawing: Drawing


def draw_file(path: Path | None, output: Path) -> None:
    """Draw a PENMAN file, or standard input for None, in the format that `output` ends in."""
    suffix = output.suffix.lower()
    if suffix not in (".svg", ".html", ".htm"):
        raise InputError(f"cannot tell what to draw into {output}: end its name in .svg or .html")
    name = path.name if path else "standard input"
    records = list(read_records(path, need_sentence=False))
    if not records:
        raise InputError(f"{path or name} holds no graph")
    if path and output.exists() and output.samefile(path):
        raise InputError(f"{output} is the file to be drawn: name another output")
    graphs = [record.outline() for record in records]
    for record, graph in zip(records, graphs, strict=True):
        if not fits(graph):
            limits = f"{MAX_EDGES:,} edges and {MAX_REENTRANCIES} re-entrancies"
            raise record.error(f"the graph is too large to draw: the limits are {limits}")

    drawn = list(zip(records, map(draw_graph, graphs), strict=True))
    text = _stack(drawn) if suffix == ".svg" else render("gallery.html", title=name, drawn=drawn)
    try:
        write_text(output, text)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror or error}") from None


def _stack(drawn: list[tuple[Record, Drawing]]) -> str:
    panels, bottom, width = [], 0, 0
    for record, drawing in drawn:
        caption = record.sentence or record.id or ""
        lines = textwrap.wrap(caption, _LINE_CHARACTERS, max_lines=50, placeholder=" …")
        captions = [(bottom + _LINE_HEIGHT * n + 6, line) for n, line in enumerate(lines, 1)]
        top = bottom + _LINE_HEIGHT * len(lines) + _MARGIN
        panels.append(_Panel(captions, top, drawing))
        bottom = top + drawing.height + _MARGIN
        width = max(width, drawing.width, *map(_caption_width, lines))
    size = {"width": width + 2 * _MARGIN, "height": bottom, "margin": _MARGIN}
    return render("gallery.svg", panels=panels, **size)


def _caption_width(line: str) -> int:
    """Chinese characters and emoji take two places, and combining accents none.

    >>> _caption_width("e\\u0301"), _caption_width("東京")
    (8, 32)
    """
    letters = (letter for letter in line if not unicodedata.combining(letter))
    return _CHARACTER_WIDTH * sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in letters)
