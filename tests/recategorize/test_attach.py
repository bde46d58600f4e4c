import pytest

from amrpipe.recategorize.nodes import Packed
from amrpipe.recategorize.packer import Packer, unpack
from amrpipe.recategorize.stage import round_trip
from tests.fixtures.graphs import amr_of, words_of

CITED = "(r / rain-01 :ARG1-of (d / describe-01 :ARG0 (p / publication :ARG1-of (c / cite-01 :ARG2 7))))"
TABLES = "(a / and :op1 (t / table :mod 1) :op2 (t2 / table :mod 2))"


@pytest.mark.parametrize(
    ("sentence", "graph", "cues", "auxes"),
    [
        (
            "Why sleep ?",
            "(s / sleep-01 :ARG1-of (c / cause-01 :ARG0 (a / amr-unknown)))",
            {"cause-01": ["why"]},
            {"amr-unknown": "cause-01"},
        ),
        (
            "Never sleep",
            "(s / sleep-01 :polarity - :time (e / ever))",
            {"ever": ["never"]},
            {"-": "ever"},
        ),
        (
            "Rain <ref>7</ref>",
            CITED,
            {label: ["[<ref>]"] for label in ("describe-01", "publication", "cite-01")},
            {"7": "cite-01&describe-01&publication"},
        ),
        ("Tables 1 and 2", TABLES, {"table": ["[DIGITS]"]}, {"2": "table"}),
        ("Rain <ref>7</ref>", CITED, {}, {}),
    ],
)
def test_a_node_rides_on_the_word_that_announces_it(sentence, graph, cues, auxes):
    amr = amr_of(graph)
    groups = Packer(rules=("attach",), cues=cues).pack(amr, words_of(sentence))
    assert {group.packed.label: group.packed.aux for group in groups if group.packed.aux} == auxes
    assert sorted(m for group in groups for m in group.members) == list(range(len(amr.nodes)))
    assert round_trip([amr], [groups])["f1"] == 1


def test_a_cue_is_a_word_that_often_comes_with_the_node():
    never = [
        (amr_of(f"(v / {v}-01 :polarity - :time (e / ever))"), words_of(f"they never {v}"))
        for v in ("sleep", "run", "sing")
    ]
    other = [(amr_of("(s / sleep-01 :ARG0 (t / they))"), words_of("they sleep"))] * 20
    cues = Packer(rules=("attach",)).fitted(never + other, min_count=1).cues
    assert "never" in cues["ever"]
    assert "they" not in cues["ever"]


def test_the_later_value_of_a_date_keeps_its_rider():
    _, later = unpack([Packed("date-entity&Num", "6"), Packed("date-entity&Num", "1985", "now")])
    assert [part.stem for part in later] == ["now", "1985"]
