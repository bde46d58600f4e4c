"""PENMAN files as records: comment lines, then one graph.

penman's own file reader stops without a word at a stray bracket, accepts a variable that is defined
twice and cuts sentences at `::`. So records are split and checked here, and penman gets one sound
graph at a time.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from amrpipe.errors import InputError

if TYPE_CHECKING:
    import penman

MAX_LINE_CHARACTERS = 10_000_000
MAX_RECORD_CHARACTERS = 1_000_000
MAX_NESTING = 250  # penman takes up to three of Python's 1,000 stack frames for each level

_BLANK = " \t\r\n\v\f"
_SPACE = _BLANK + "\xa0"  # penman would take a no-break space for part of a name
_NAME = rf'[^{_SPACE}"()/:~]'
_SYMBOL = rf"(?!#){_NAME}++"
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_MARKER = r"(?:~(?:[a-z]\.?)?[0-9]++(?:,[0-9]++)*+)?+"
# penman's tokens, a branch at a time: role, variable, label, closing brackets; or else a fault.
_BRANCH = re.compile(
    rf"(?:(:{_NAME}*+){_MARKER}\s*+)?+(?:\(\s*+({_SYMBOL})\s*+/\s*+)?+"
    rf"({_SYMBOL}|{_STRING}){_MARKER}\s*+(\)[\s)]*+)?+|(?s:.+)",
    re.ASCII,
)
_FAULTS = (
    (rf'(?:[^"\n\xa0]|{_STRING})*+(\xa0)', "there is a no-break space; make it a plain one"),
    (r"(:\S*?)\s*+(?:[:)]|$)", "the role {} has no target"),
    (r"(?::[^\s(]*+\s*+)?\(\s*+([^\s/():]*+)\s*+/?\s*+(?:[:()]|$)", "the node ({}) has no concept"),
    (rf'(?:[^"\n]|{_STRING})*+(".*)', "the string {} has no closing quote"),
)
_ENDS_IN_ROLE = re.compile(rf":{_NAME}*+{_MARKER}$")
_KEY = re.compile(r"::(?<![^\s#]::)([^\s:]+)")
_WHOLE_LINE_KEYS = ("snt", "tok")
_NAMING_KEYS = {"id", *_WHOLE_LINE_KEYS}  # a record has each once


class Outline(NamedTuple):
    """A graph as it is written, less its alignment markers."""

    concepts: dict[str, str]  # by variable; the root is first
    branches: list[tuple[str, str, str]]  # variable, role, and variable or constant


@dataclass(frozen=True)
class Record:
    headers: tuple[str, ...]  # comment lines as written
    text: str  # the graph as written
    source: str
    line: int  # where the graph starts

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The `::key value` pairs of the headers. A key that is repeated has its first value."""
        fields: dict[str, str] = {}
        for line in self.headers:
            for key, value in _fields(line):
                fields.setdefault(key, value)
        return fields

    @property
    def id(self) -> str | None:
        for line in self.headers:  # quicker than `metadata`, and the scorer needs nothing else
            for key, value in _fields(line):
                if key == "id":
                    return value or None
        return None

    @property
    def tokens(self) -> list[str] | None:
        return self.metadata["tok"].split() if "tok" in self.metadata else None

    @property
    def sentence(self) -> str | None:
        tokens = self.tokens
        return self.metadata.get("snt", None if tokens is None else " ".join(tokens))

    def tree(self) -> "penman.Tree":
        import penman  # here, as the scorer starts sooner without it

        # Given one string, penman would also break lines at U+0085.
        tree = next(penman.iterparse(self.text.split("\n")))
        return penman.Tree(tree.node, metadata=dict(self.metadata))

    def outline(self) -> Outline:
        """Check the graph and list its parts.

        >>> Record((), "(g / go-02~e.1 :polarity -)", "example", 1).outline()
        Outline(concepts={'g': 'go-02'}, branches=[('g', ':polarity', '-')])
        """
        concepts: dict[str, str] = {}
        branches = []
        path: list[str] = []
        parts = _BRANCH.findall(self.text.strip(_BLANK))
        if not parts:
            raise self.error("there is no graph under these comments")
        for number, (role, variable, label, closers) in enumerate(parts):
            if role and path:
                branches.append((path[-1], role, variable or label))
            elif number or role or not variable:
                if number and not path and self._rest(number)[1].startswith("#"):
                    break
                raise self._misfit(number, inside=bool(path))
            if variable:
                if variable in concepts:
                    raise self._fault(number, f"the variable {variable} is defined twice")
                if len(path) == MAX_NESTING:
                    raise self._fault(number, f"nodes are nested more than {MAX_NESTING} deep")
                concepts[variable] = label
                path.append(variable)
            if closers:
                closed = closers.count(")")
                if closed > len(path):
                    raise self._fault(number, "there is a closing bracket too many")
                del path[-closed:]
        if path:
            raise self.error(f"a closing bracket is missing: the node {path[-1]} is never closed")
        return Outline(concepts, branches)

    def error(self, cause: str, lines_down: int = 0) -> InputError:
        """An error that says where this record is."""
        name = f", id {self.id}" if self.id else ""
        return InputError(f"{self.source}, line {self.line + lines_down}{name}: {cause}")

    def _rest(self, number: int) -> tuple[int, str]:
        """How many lines precede a branch, and the text from there on."""
        text = self.text.strip(_BLANK)
        start = next(islice(_BRANCH.finditer(text), number, None)).start()
        return text.count("\n", 0, start), text[start:]

    def _fault(self, number: int, cause: str) -> InputError:
        return self.error(cause, self._rest(number)[0])

    def _misfit(self, number: int, inside: bool) -> InputError:
        rest = self._rest(number)[1]
        shown = repr(rest.partition("\n")[0][:40])
        if number and not inside:
            cause = f"{shown} follows the end of the graph: is there a closing bracket too many?"
            return self._fault(number, cause)
        if not number and not rest.startswith("("):
            return self.error(f"expected a PENMAN graph, which starts with '(', but found {shown}")
        for pattern, cause in _FAULTS:
            if found := re.match(pattern, rest):
                return self._fault(number, cause.format(found[1][:40]))
        return self._fault(number, f"expected a role and its target, but found {shown}")


def read_records(path: Path | str | None, *, need_sentence: bool = True) -> Iterator[Record]:
    """The checked records of a file, or of standard input for None."""
    return iter_records(read_lines(path), source_name(path), need_sentence=need_sentence)


def iter_records(
    lines: Iterable[str], source: str, *, need_sentence: bool = True
) -> Iterator[Record]:
    previous = None
    for record in split_records(lines, source):
        record.outline()
        if need_sentence and record.sentence is None:
            cause = "the graph has no sentence: put a '# ::snt' or '# ::tok' line above it"
            if previous and previous.id and not record.headers:
                cause += f" (it is a second graph after that of id {previous.id})"
            raise record.error(cause)
        yield record
        previous = record


def split_records(lines: Iterable[str], source: str) -> Iterator[Record]:
    """Records not yet checked. Brackets are not counted, so a bad graph spoils no other."""
    headers: list[str] = []
    keys: set[str] = set()  # of the first `keyed` headers; gathered only at a blank line
    graph: list[str] = []
    start = size = keyed = 0
    gap = False
    for number, line in enumerate(lines, 1):
        first = line.lstrip()[:1]
        if not first:
            gap = True
            continue
        if graph and first != ":" and not _continues(graph[-1], line, gap):
            yield Record(tuple(headers), "\n".join(graph), source, start)
            headers, graph, keys, keyed, size = [], [], set(), 0, 0
        line = line.rstrip("\r\n")
        if first != "#":
            if not graph:
                start = number
            elif gap:
                graph += [""] * (number - start - len(graph))
            graph.append(line)
        else:
            if gap and headers:
                keys |= _keys(headers[keyed:])
                keyed = len(headers)
                repeated = keys & _keys([line]) & _NAMING_KEYS
                if repeated:
                    yield Record(tuple(headers), "", source, start)
                if repeated or not keys:  # comments without keys are a preamble
                    headers, keys, keyed, size = [], set(), 0, 0
            headers.append(line)
            start = number
        gap = False
        size += len(line)
        if size > MAX_RECORD_CHARACTERS:
            record = Record(tuple(headers), "", source, number)
            raise record.error(f"the record is longer than {MAX_RECORD_CHARACTERS:,} characters")
    if graph or _keys(headers) & _NAMING_KEYS:
        yield Record(tuple(headers), "\n".join(graph), source, start)


def read_lines(path: Path | str | None, *, cut_long: bool = False) -> Iterator[str]:
    """The lines of a UTF-8 file, or of standard input for None, without their ends.

    A line that is too long is an error, or with `cut_long` is cut one character past the limit.
    """
    name = source_name(path)
    try:
        file = sys.stdin.fileno() if path is None else path
        with open(file, encoding="utf-8-sig", closefd=path is not None) as stream:
            while line := stream.readline(MAX_LINE_CHARACTERS + 1):
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_CHARACTERS:
                    if not cut_long:
                        limit = f"{MAX_LINE_CHARACTERS:,} characters"
                        raise InputError(f"{name} has a line longer than {limit}")
                    while stream.readline(MAX_LINE_CHARACTERS)[-1:] not in ("", "\n"):
                        pass
                yield line
    except UnicodeDecodeError as error:
        byte = error.object[error.start]
        raise InputError(f"{name} is not UTF-8 text (byte {byte:#x}); save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def header(key: str, value: str) -> str:
    """One comment line, whatever the value holds.

    >>> header("snt", "Birds\\x85sing")
    '# ::snt Birds sing'
    """
    return f"# ::{key} {' '.join(value.splitlines())}".rstrip(" ")


def source_name(path: Path | str | None) -> str:
    return "standard input" if path is None else str(path)


def _continues(previous: str, line: str, gap: bool) -> bool:
    """Whether a line belongs to the graph of the line before it."""
    first = line.lstrip()[0]
    if first == "(":
        awaited = _ENDS_IN_ROLE.search(previous.rstrip())
        return bool(awaited) and not (gap and line[0] == "(")
    return first in ")/" or (first != "#" and not gap)


def _fields(line: str) -> Iterator[tuple[str, str]]:
    """The `::key value` pairs of a comment. A sentence runs to the end of its line."""
    found = _KEY.search(line)
    while found:
        key = found[1].lower()
        following = None if key in _WHOLE_LINE_KEYS else _KEY.search(line, found.end())
        yield key, line[found.end() : following.start() if following else None].strip(_SPACE)
        found = following


def _keys(headers: list[str]) -> set[str]:
    return {key for line in headers for key, _ in _fields(line)}
