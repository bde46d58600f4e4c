import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

from amrpipe.amr import records
from amrpipe.amr.graph import from_tree, lay_out
from amrpipe.amr.records import MAX_NESTING, Record, header, iter_records, read_lines, read_records
from amrpipe.errors import InputError

GOOD = "# ::id fine\n# ::snt Cats nap.\n(n / nap-01\n   :ARG0 (c / cat))\n\n"
TEXT = (
    "# A preamble.\n\n"
    "# ::id one ::date 2020-01-01T10:00:00 ::preferred\n"
    "# ::snt-type body\n"
    "# ::snt Call std::sort :: now\x85 ::id no\n"
    '(c / call-01~e.0\n   :ARG1 (s / string-entity :value "a\x85 :-) \\"b\\""))\n\n'
    "# ::tok Cats  nap\n(n / nap-01 :ARG0\n(c / cat))\n"
    "# ::SNT\n(a / amr-empty)\n"
)


def read(text, **options):
    return list(iter_records(text.split("\n"), "in.amr", **options))


def contents(found):
    return [(record.metadata, record.tree().node) for record in found]


def test_headers_and_graphs_are_read_whole():
    first, second, third = read(TEXT)
    assert (first.id, first.line, first.tokens) == ("one", 6, None)
    assert first.sentence == "Call std::sort :: now\x85 ::id no"
    assert first.metadata["date"] == "2020-01-01T10:00:00"
    assert first.metadata["preferred"] == ""
    assert len(first.headers) == 3
    assert first.tree().nodes()[1][1][1] == (":value", '"a\x85 :-) \\"b\\""')
    assert (second.id, second.sentence, second.tokens) == (None, "Cats nap", ["Cats", "nap"])
    assert third.sentence == ""


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("\n\n", "\n \t\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("\n", "\n\n").replace(":ARG0\n\n", ":ARG0\n\n "),
    ],
)
def test_other_ways_to_save_a_file_change_nothing(tmp_path, save):
    path = tmp_path / "a name.amr"
    path.write_bytes(save(TEXT).encode())
    assert contents(read_records(path)) == contents(read(TEXT))


@pytest.mark.parametrize(
    ("graph", "line", "cause"),
    [
        ("(b / bark-01\n :ARG0 (d / d", 8, "closing bracket is missing"),
        ("(b / bark-01 :ARG0 (d / dog)\n\n" + GOOD, 8, "node b is never closed"),
        ("(b / bark-01)) :ARG0 (d / dog))", 8, "closing bracket too many"),
        ("(b / bark-01)\n :ARG0 (d / dog))", 9, "follows the end of the graph"),
        ('(n / name :op1 ")', 8, "no closing quote"),
        ("(s / see-01\n\n :ARG0 (d / dog)\n :ARG1 (d / cat))", 11, "d is defined twice"),
        ("(s / see-01\n :ARG0 :ARG1 (d / cat))", 9, "role :ARG0 has no target"),
        ("(s / see-01 :ARG0)", 8, "role :ARG0 has no target"),
        ("(s / see-01 :ARG0 (d))", 8, r"node \(d\) has no concept"),
        ("(s / :ARG0 (d / dog))", 8, r"node \(s\) has no concept"),
        ("()", 8, "has no concept"),
        ("(s / see 01)", 8, "expected a role"),
        ("<html>", 8, "expected a PENMAN graph"),
        ("\n" + GOOD, 7, "there is no graph"),
        ("", 7, "there is no graph"),
        ("(c / cat)\n(d / dog)", 9, "no sentence.*second graph"),
    ],
)
def test_a_fault_is_located_and_named(graph, line, cause):
    with pytest.raises(InputError, match=rf"in\.amr, line {line}\b.*{cause}") as error:
        read(f"{GOOD}# ::id bad\n# ::snt Dogs.\n{graph}")
    assert "id bad" in str(error.value)


def test_sentences_can_be_optional():
    assert len(read("(c / cat)\n(d / dog)  # a remark", need_sentence=False)) == 2


def test_unusable_files_are_named(tmp_path):
    (tmp_path / "old.amr").write_bytes("# ::snt café\n(c / cafe)".encode("latin-1"))
    with pytest.raises(InputError, match=r"old\.amr is not UTF-8"):
        list(read_records(tmp_path / "old.amr"))
    with pytest.raises(InputError, match=r"cannot read .*gone\.amr"):
        list(read_records(tmp_path / "gone.amr"))


def chain(depth):
    return " :mod ".join(f"(v{level} / thing" for level in range(depth)) + ")" * depth


def test_the_deepest_graph_allowed_is_safe_in_penman():
    (record,) = read(chain(MAX_NESTING), need_sentence=False)
    graph = penman.interpret(lay_out(from_tree(record.tree())).tree)
    assert len(penman.decode(penman.encode(graph)).instances()) == MAX_NESTING
    with pytest.raises(InputError, match=f"nested more than {MAX_NESTING} deep"):
        read(chain(MAX_NESTING + 1), need_sentence=False)


def test_size_limits(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="longer than 1,000,000"):
        read("(a / and\n" + " :op1 1\n" * 200_000 + ")")
    monkeypatch.setattr(records, "MAX_LINE_CHARACTERS", 4)
    (tmp_path / "lines").write_text("abcd\nabcde\nabcdefghijklmnop\nz")
    assert list(read_lines(tmp_path / "lines", cut_long=True)) == ["abcd", "abcde", "abcde", "z"]
    with pytest.raises(InputError, match="longer than 4"):
        list(read_lines(tmp_path / "lines"))


def test_a_header_is_one_line():
    assert header("snt", "a\nb\u2028c\x85d") == "# ::snt a b c d"


PIECES = ["(", ")", " ", "\n", "/", ":r", ":", "a", "b", '"', '"s )"', "~e.1", "~", "#", "\\", ",2"]
EDITS = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 2), st.sampled_from(["", *PIECES])))


@given(EDITS.map(lambda edits: edits[:2]))
def test_what_is_accepted_reads_the_same_in_penman(edits):
    text = '(a / x~e.1 :r (b / "y" :s a~2) :t "u v" :w -)'
    for place, cut, piece in edits:
        text = text[:place] + piece + text[place + cut :]
    record = Record((), text, "edited", 1)
    try:
        concepts, branches = record.outline()
    except InputError:
        return
    nodes = record.tree().nodes()
    assert [variable for variable, _ in nodes] == list(concepts)
    assert sum(len(edges) - 1 for _, edges in nodes) == len(branches)
    assert all(target for _, edges in nodes for _, target in edges)


def test_the_awkward_inputs(shared):
    valid = {record.id: record for record in read_records(shared / "inputs/valid.amr")}
    assert len(valid) == 15
    assert valid["colons-in-sentence"].sentence == "Call std::sort :: now"
    assert valid["lower-case-roles-and-tabs"].sentence == "Birds\x85sing"
    for path in (shared / "inputs/invalid").iterdir():
        with pytest.raises(InputError, match=rf"{path.name}, line \d") as error:
            list(read_records(path))
        assert "id bad" in str(error.value) or path.name == "web-page.amr"


@pytest.mark.parametrize("graph", ["(a\xa0/\xa0b)", "(a / b\xa0:c d)", "(a / b\n\xa0:c d)"])
def test_no_break_spaces_from_a_web_page_are_named(graph):
    lines = ["#\xa0::id\xa0one", *graph.split("\n")]
    with pytest.raises(InputError, match="id one: there is a no-break space"):
        list(iter_records(lines, "page", need_sentence=False))
    assert Record((), '(a / b :c "d\xa0e")', "page", 1).outline().branches[0][2] == '"d\xa0e"'
