import json
from itertools import count, islice

import pytest

from amrpipe.amr.records import MAX_LINE_CHARACTERS
from amrpipe.annotate.sentence import Utterance
from amrpipe.errors import InputError
from amrpipe.inference import splitting
from amrpipe.inference.inputs import read_requests
from amrpipe.inference.splitting import split_sentences


@pytest.fixture
def read(tmp_path):
    def requests(text, kind):
        path = tmp_path / "input"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_requests(path, kind))

    return requests


def test_lines_as_windows_saves_them(read):
    requests = read("\ufeffOne\x85line\r\n\r\nLast", "text")
    assert [r.utterance for r in requests] == [
        Utterance("One\x85line", None, "1"),
        Utterance("", None, "2"),
        Utterance("Last", None, "3"),
    ]


@pytest.mark.parametrize("kind", ["text", "running-text", "jsonl", "penman"])
def test_other_encodings_are_named(read, kind):
    with pytest.raises(InputError, match="not UTF-8"):
        read("Zoë".encode("utf-16"), kind)


@pytest.mark.parametrize("kind", ["text", "running-text", "jsonl"])
def test_a_huge_line_is_cut_down_and_the_next_is_read(read, kind):
    huge, after = read("a " * MAX_LINE_CHARACTERS + '\n{"text": "b"}\n', kind)
    assert (huge.line, huge.refusal) == (1, "more than 20,000 characters")
    assert len(huge.utterance.text) < 300
    assert (after.line, after.refusal) == (2, None)


def test_json_lines_keep_ids_and_tokens(read):
    rows = [
        {"id": 0, "sentence": "Don't.", "tokens": ["Don't", "."], "other": 1},
        {"Text": "Go", "id": None},
        {"id": "c", "tok": "We go"},
    ]
    assert [r.utterance for r in read("\n \n".join(map(json.dumps, rows)), "jsonl")] == [
        Utterance("Don't.", ("Don't", "."), "0"),
        Utterance("Go", None, "3"),
        Utterance("We go", ("We", "go"), "c"),
    ]


@pytest.mark.parametrize(
    ("line", "name", "cause"),
    [
        ("Birds sing.", "1", "not JSON at column 1"),
        ('["a"]', "1", "expected an object"),
        ("[" * 100_000, "1", "nested too deeply"),
        ('{"id": "a", "body": "b"}', "a", 'expected a string under "sentence"'),
        ('{"id": "a", "tokens": ["b", 2]}', "a", '"tokens" is not a list'),
        ('{"id": [], "text": "b"}', "1", '"id" is neither'),
        ('{"text": "\\ud800"}', "1", "surrogate"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_json_line_is_refused_in_place(read, line, name, cause):
    bad, good = read(line + '\n{"text": "Go"}', "jsonl")
    assert cause in bad.refusal
    assert bad.utterance.id == name
    assert good.refusal is None


def test_penman_records_keep_ids_and_tokens(read):
    text = "# ::id a\n# ::snt Don't\n# ::tok Don 't\n(d / do-02)\n\n# ::snt Go\n(g / go-02)"
    assert [r.utterance for r in read(text, "penman")] == [
        Utterance("Don't", ("Don", "'t"), "a"),
        Utterance("Go", None, "2"),
    ]


def test_running_text(read):
    text = (
        "A title\n\nMr. J. Lee paid $3.50 in the U.S. on Jan. 5. “Stop!” she\nsaid. “Why?”\n"
        "See Fig. 2, e.g. the top (it is red.) We sell pens etc. They are good\n"
    )
    assert [(r.utterance.id, r.utterance.text) for r in read(text, "running-text")] == [
        ("1.1", "A title"),
        ("3.1", "Mr. J. Lee paid $3.50 in the U.S. on Jan. 5."),
        ("3.2", "“Stop!” she said."),
        ("4.1", "“Why?”"),
        ("5.1", "See Fig. 2, e.g. the top (it is red.)"),
        ("5.2", "We sell pens etc."),
        ("5.3", "They are good"),
    ]


def test_sentences_do_not_depend_on_how_much_is_gathered(monkeypatch):
    lines = list(enumerate(["Dr.", "Wu left. “Go!”", "she said. It", "rained. We", "ran."] * 9, 1))
    whole = list(split_sentences(lines))
    monkeypatch.setattr(splitting, "_CHUNK", 1)
    assert list(split_sentences(lines)) == whole


@pytest.mark.parametrize("line", ["Birds sing.", "no full stop"])
def test_an_endless_paragraph_streams(line):
    assert len(list(islice(split_sentences((number, line) for number in count(1)), 3))) == 3


def test_a_book_on_one_line_is_split_around_what_is_refused(read):
    requests = read("Birds sing well. " * 3000 + "?" * 100_000 + " Cats nap.", "running-text")
    assert [r.utterance.text for r in requests[:-2]] == ["Birds sing well."] * 3000
    assert requests[-2].refusal
    assert requests[-1].utterance == Utterance("Cats nap.", None, "1.3002")
