import penman
import pytest
from penman import surface

from amrpipe.amr.addresses import isi_addresses, jamr_addresses, mentions
from amrpipe.amr.graph import from_tree
from amrpipe.amr.isi import read_isi, with_markers
from amrpipe.amr.jamr import has_jamr, jamr_headers, read_jamr
from amrpipe.amr.records import Record, read_records
from amrpipe.errors import InputError

# `s` is mentioned ahead of its definition.
GRAPH = '(w / want-01 :ARG1 (w2 / win-01 :ARG0 s :polarity -) :ARG0 (s / person :wiki "A~1"))'
TOKENS = "# ::tok Ann Lee wants not to win"
SPANS = [(2, 3), (5, 6), (3, 4), (0, 2), None]


def record(*headers, text=GRAPH):
    return Record((TOKENS, *headers), text, "a.txt", 7)


def test_mentions_number_nodes_as_from_tree_does():
    tree = penman.parse(GRAPH)
    labels = [node.label for node in from_tree(tree).nodes]
    assert [labels[mention.node] for mention in mentions(tree)] == [
        *("want-01", "win-01", "person", "-", "person", '"A~1"')
    ]


def test_bare_variables_count_for_isi_and_not_for_jamr():
    written = mentions(penman.parse(GRAPH))
    assert jamr_addresses(written) == ["0", "0.0", "0.0.0", "0.1", "0.1.0"]
    assert isi_addresses(written) == ["1", "1.1", "1.1.1", "1.1.2", "1.2", "1.2.1"]


def test_jamr_lines():
    lines = jamr_headers(penman.parse(GRAPH), SPANS)
    assert lines[0] == "# ::alignments 0-2|0.1 2-3|0 3-4|0.0.0 5-6|0.0"
    assert '# ::node\t0.1.0\t"A~1"\t' in lines
    assert "# ::root\t0\twant-01" in lines
    assert "# ::edge\twin-01\tARG0\tperson\t0.0\t0.1\t" in lines
    assert read_jamr(record(*lines))[1] == SPANS


def test_jamr_coreference_and_signature_are_passed_over():
    found = record("# ::alignments 0-1|0.1 *4-5|0.1 ::annotator Aligner v.03 ::date 2016")
    assert has_jamr(found)
    assert read_jamr(found)[1] == [None, None, None, (0, 1), None]


def test_markers_are_where_penman_finds_them():
    marked = with_markers(GRAPH, SPANS)
    found = surface.alignments(penman.decode(marked))
    assert {triple[2]: marker.indices for triple, marker in found.items()} == {
        "want-01": (2,),
        "win-01": (5,),
        "-": (3,),
        "person": (0, 1),
    }
    assert read_isi(record(text=marked))[1] == SPANS
    assert with_markers(marked, None) == GRAPH


def test_markers_leave_strings_and_comments_alone():
    text = '(a / "x/y" :op1 "\\"~e.1" :op2~e.3 a~e.4\t:op3 ":op4") # (b / c~e.1)'
    assert with_markers(text, [(0, 1), (1, 2), (2, 3)]) == (
        '(a / "x/y"~e.0 :op1 "\\"~e.1"~e.1 :op2 a\t:op3 ":op4"~e.2) # (b / c~e.1)'
    )


def test_isi_header_serves_where_there_are_no_markers():
    found = record("# ::alignments 0-1.2 1-1.2 2-1 3-1.1.2 4-1.1.r 4-1.1.1 5-1.1")
    assert not has_jamr(found)
    assert read_isi(found)[1] == SPANS


def test_scattered_tokens_give_their_first_run():
    assert read_isi(record(text="(a / and~e.5,1,2)"))[1] == [(1, 3)]


def test_a_tag_is_one_token_only_in_isi_releases():
    headers = ('# ::tok <b level="1"> Cats nap',)
    tokens, _ = read_isi(Record((*headers, "# ::alignments 1-1"), "(c / cat~e.1)", "a", 1))
    assert tokens[1] == "Cats"
    assert read_isi(Record(headers, "(c / cat~e.2)", "a", 1))[0][2] == "Cats"


@pytest.mark.parametrize(
    ("read", "items", "cause"),
    [
        (read_jamr, "0-9|0", "no span of the 6 tokens"),
        (read_jamr, "0-1|0.7", "a node that the graph lacks"),
        (read_jamr, "0|0", "not a JAMR alignment"),
        (read_isi, "9-1", "token 9 is aligned, but there are 6"),
        (read_isi, "0-1.7", "a node that the graph lacks"),
        (read_isi, "one", "not an ISI alignment"),
    ],
)
def test_faults_are_placed(read, items, cause):
    with pytest.raises(InputError, match=f"a.txt, line 7.*{cause}"):
        read(record(f"# ::alignments {items}"))


def test_real_jamr_lines_are_written_again(shared):
    for found in read_records(shared / "alignments/lpp-2014-dev.jamr.txt"):
        lines = jamr_headers(found.tree(), read_jamr(found)[1])
        theirs = found.headers[-len(lines) + 1 :]
        # JAMR gives "not" an empty span such as 5-5, which its `::alignments` line leaves out.
        assert all(
            a == b or b.split("\t")[2] == "-" for a, b in zip(lines[1:], theirs, strict=True)
        )


def test_real_isi_markers_and_headers_agree(shared):
    for found in read_records(shared / "alignments/alignment-release-dev-bio.txt"):
        bare = Record(found.headers, with_markers(found.text, None), found.source, found.line)
        assert read_isi(bare) == read_isi(found)
