"""Predicted and gold graphs as records, checked to belong together."""

from collections.abc import Iterable
from os import PathLike, fspath
from typing import TYPE_CHECKING, TypeAlias

from amrpipe.amr.records import Outline, Record, header, read_lines, split_records
from amrpipe.errors import InputError

if TYPE_CHECKING:
    import penman

AnyGraph: TypeAlias = "penman.Graph | penman.Tree | Record | str"
Side: TypeAlias = "str | PathLike[str] | Iterable[AnyGraph]"


def read_side(side: Side, name: str) -> list[Record]:
    """The records of a file or a list, not yet checked. `name` stands for a list in messages."""
    if isinstance(side, str) and side.lstrip().startswith("(") and "/ " in side:
        raise InputError(f"{name}: a string is taken for a path; put PENMAN text in a list")
    if isinstance(side, str | PathLike):
        name = fspath(side)
        records = list(split_records(read_lines(name), name))
    else:
        records = [as_record(graph, f"{name}[{place}]") for place, graph in enumerate(side)]
    if not records:
        raise InputError(f"there are no graphs in {name}")
    return records


def as_record(graph: AnyGraph, source: str) -> Record:
    if isinstance(graph, Record):
        return graph
    if isinstance(graph, str):
        records = list(split_records(graph.split("\n"), source))
        # Anything but one graph makes a record that fails its check.
        return records[0] if len(records) == 1 else Record((), graph, source, 1)

    import penman

    headers = (header("id", str(graph.metadata["id"])),) if "id" in graph.metadata else ()
    try:
        tree = penman.configure(graph) if isinstance(graph, penman.Graph) else graph
        text = penman.format(penman.Tree(tree.node), indent=None)
    except (penman.PenmanError, RecursionError) as error:
        return _Unwritable(headers, str(error), source, 1)
    return Record(headers, text, source, 1)


class _Unwritable(Record):
    """A graph object with no PENMAN form, such as a disconnected one. Its text is the reason."""

    def outline(self) -> Outline:
        raise self.error(f"the graph cannot be written as PENMAN: {self.text}")


def check_pairing(predicted: list[Record], gold: list[Record]) -> None:
    ours, theirs = [record.id for record in predicted], [record.id for record in gold]
    differing = [
        place
        for place, (our, their) in enumerate(zip(ours, theirs, strict=False))
        if our and their and our != their
    ]
    if len(ours) != len(theirs):
        message = (
            f"the sides differ in length: {len(ours)} predicted graphs{_origin(predicted)}, "
            f"{len(theirs)} gold{_origin(gold)}"
        )
        shorter = min(len(ours), len(theirs))
        extra = max(predicted, gold, key=len)[shorter]
        if differing:
            message += f"; {_contrast(predicted, gold, differing[0])}"
        elif extra.id and ours[shorter - 1] == theirs[shorter - 1]:
            message += f"; the first id without a partner is {extra.id} (line {extra.line})"
        raise InputError(message)

    our_set, their_set = set(ours), set(theirs)
    # A parser that numbers its input lines says nothing about ids that happen to be numbers.
    if our_set != their_set and ours == [str(place + 1) for place in range(len(ours))]:
        return
    for place in differing:
        if ours[place] in their_set or theirs[place] in our_set:
            contrast = _contrast(predicted, gold, place)
            raise InputError(f"the sides are in different orders: {contrast}")


def _origin(records: list[Record]) -> str:
    source = records[0].source
    return "" if source.endswith("[0]") else f" in {source}"


def _contrast(predicted: list[Record], gold: list[Record], place: int) -> str:
    ours, theirs = predicted[place], gold[place]
    return (
        f"graph {place + 1} has id {ours.id} ({ours.source}, line {ours.line}) "
        f"against {theirs.id} ({theirs.source}, line {theirs.line})"
    )
