"""What `parse` and `align` read: lines of text, running text, JSON lines or PENMAN records."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice, tee
from pathlib import Path
from typing import Any, Literal, NamedTuple

from amrpipe.amr.records import (
    MAX_LINE_CHARACTERS,
    Record,
    iter_records,
    read_lines,
    read_records,
    source_name,
)
from amrpipe.annotate.sentence import MAX_CHARACTERS, Utterance

InputKind = Literal["text", "running-text", "jsonl", "penman"]

_SHOWN = 200  # characters kept of a line that is refused unread
_SENTENCE_KEYS = ("sentence", "text", "snt")
_TOKEN_KEYS = ("tokens", "tok")


class Request(NamedTuple):
    utterance: Utterance
    source: str
    line: int
    refusal: str | None = None  # why it is not to be given to the model


def read_requests(path: Path | None, kind: InputKind) -> Iterator[Request]:
    """The sentences of a file, or of standard input for None, as they are needed."""
    if kind == "penman":
        return _from_records(read_records(path))
    reader = {"text": from_lines, "running-text": _from_running_text, "jsonl": _from_json_lines}
    return reader[kind](enumerate(read_lines(path, cut_long=True), 1), source_name(path))


def from_lines(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Request]:
    """A sentence a line, whose number is its id."""
    for number, line in lines:
        yield _request(Utterance(line, None, str(number)), source, number)


def records_with_all_comments(path: Path | None) -> Iterator[Record]:
    """Like `read_records`, but comments apart from any graph, such as a licence, are kept too."""
    ahead, behind = tee(read_lines(path))
    previous, lines_read = None, 0
    for record in iter_records(ahead, source_name(path)):
        if previous:
            yield previous
        lines = list(islice(behind, record.line + record.text.count("\n") - lines_read))
        above = dropwhile(lambda line: not line.strip(), lines[: record.line - 1 - lines_read])
        previous, lines_read = replace(record, headers=tuple(above)), lines_read + len(lines)
    if previous:
        yield replace(previous, text="\n".join([previous.text, *behind]).rstrip())


def utterance_of(record: Record) -> Utterance:
    tokens = None if record.tokens is None else tuple(record.tokens)
    return Utterance(record.sentence or "", tokens, record.id)


def _from_records(records: Iterable[Record]) -> Iterator[Request]:
    for number, record in enumerate(records, 1):
        utterance = replace(utterance_of(record), id=record.id or str(number))
        yield _request(utterance, record.source, record.line)


def _request(utterance: Utterance, source: str, line: int) -> Request:
    """Requests wait in a batch, so a huge one is cut down here."""
    if max(len(utterance.text), sum(map(len, utterance.tokens or ()))) <= MAX_CHARACTERS:
        return Request(utterance, source, line)
    shown = Utterance(_start_of(utterance.text), None, utterance.id)
    return Request(shown, source, line, f"more than {MAX_CHARACTERS:,} characters")


def _start_of(text: str) -> str:
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"


def _from_running_text(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Request]:
    """The id `7.2` is that of the second sentence to start on line 7."""
    from amrpipe.inference.splitting import split_sentences  # nltk is slow to import

    previous = count = 0
    for line, sentence in split_sentences(lines):
        previous, count = line, count + 1 if line == previous else 1
        yield _request(Utterance(sentence, None, f"{line}.{count}"), source, line)


def _from_json_lines(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Request]:
    for number, line in lines:
        if not line.strip():
            continue
        name = str(number)
        try:
            fields = _json_object(line)
            name = _json_id(fields.get("id"), name)
            request = _request(_json_utterance(fields, name), source, number)
        except ValueError as fault:
            request = Request(Utterance(_start_of(line), None, name), source, number, str(fault))
        yield request


def _json_object(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE_CHARACTERS:
        raise ValueError(f"more than {MAX_CHARACTERS:,} characters")
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON at column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError('expected an object such as {"id": "a", "sentence": "Birds sing."}')
    return {key.lower(): field for key, field in value.items() if field is not None}


def _json_id(value: Any, default: str) -> str:
    if isinstance(value, dict | list):
        raise ValueError('"id" is neither a string nor a number')
    return default if value in (None, "") else _encodable(str(value))


def _json_utterance(fields: dict[str, Any], name: str) -> Utterance:
    text = next((fields[key] for key in _SENTENCE_KEYS if key in fields), None)
    tokens = next((fields[key] for key in _TOKEN_KEYS if key in fields), None)
    if isinstance(tokens, str):
        tokens = tokens.split()
    if tokens is not None:
        if not isinstance(tokens, list) or not all(isinstance(t, str) and t for t in tokens):
            raise ValueError('"tokens" is not a list of non-empty strings')
        joined = _encodable(" ".join(tokens))
        text = joined if text is None else text
    if not isinstance(text, str):
        raise ValueError('expected a string under "sentence" or "text", or a list under "tokens"')
    return Utterance(_encodable(text), tuple(tokens) if tokens else None, name)


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("a \\u escape gives half of a surrogate pair") from None
    return text
