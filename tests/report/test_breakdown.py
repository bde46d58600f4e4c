import random

import penman
import pytest

from amrpipe.amr.records import Record
from amrpipe.corpus.tables import GRAPHS, write_table
from amrpipe.errors import InputError
from amrpipe.report.breakdown import classify, error_breakdown
from amrpipe.report.differences import differ
from amrpipe.scoring import score

GOLD = "(s / see-01 :ARG0 (o / owl :quant 2) :ARG1 (r / run-02 :ARG0 (f / fox)))"


def difference(predicted, gold=GOLD):
    return differ(Record((), predicted, "predicted", 1), Record((), gold, "gold", 1))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("fox", "FOX", []),
        ("run-02", "run-01", [("wrong sense", "run-02 → run-01")]),
        ("run-02", "run", [("frame or plain concept", "run-02 → run")]),
        ("fox", "fox-01", [("frame or plain concept", "fox → fox-01")]),
        ("fox", "hen", [("missed concept", "fox"), ("spurious concept", "hen")]),
        (
            " :ARG0 (f / fox)",
            "",
            [("missed concept", "fox"), ("edge of a missed concept", ":ARG0")],
        ),
        (
            "fox)",
            "fox :mod (x / red))",
            [("spurious concept", "red"), ("edge of a spurious concept", ":mod")],
        ),
        (":ARG1", ":time", [("confused role", ":ARG1 → :time")]),
        (":ARG1", ":ARG1-of", [("confused role", ":ARG1 → :ARG1-of")]),
        (":quant", ":age", [("confused role", ":quant → :age")]),
        (":quant 2", ":quant 3", [("missed constant", ":quant"), ("spurious constant", ":quant")]),
        ("fox)", "fox :poss o)", [("spurious edge", ":poss")]),
        (
            ":ARG0 (f / fox))",
            ") :ARG2 (f / fox)",
            [("missed edge", ":ARG0"), ("spurious edge", ":ARG2")],
        ),
        (
            GOLD,
            "(r / run-02 :ARG0 (f / fox) :ARG1-of (s / see-01 :ARG0 (o / owl :quant 2)))",
            [("wrong root", "see-01 → run-02")],
        ),
    ],
)
def test_each_error_gets_its_class(old, new, expected):
    assert [error[:2] for error in classify(difference(GOLD.replace(old, new)))] == expected


def test_a_concept_that_the_best_mapping_gives_up_is_misplaced():
    gold = "(a / and :op1 (x / owl :quant 2 :age 3) :op2 (y / fox))"
    swapped = "(a / and :op1 (x / fox :quant 2 :age 3) :op2 (y / owl))"
    assert {error[0] for error in classify(difference(swapped, gold))} == {"misplaced concept"}


def random_graph(generator):
    pick, size = generator.choice, generator.randint(1, 6)
    roles = (":ARG0", ":ARG1", ":mod", ":consist-of")
    triples = [(f"v{n}", ":instance", pick(["go-01", "go-02", "go", "owl"])) for n in range(size)]
    triples += [(f"v{generator.randrange(n)}", pick(roles), f"v{n}") for n in range(1, size)]
    for _ in range(generator.randrange(4)):
        target = pick(["-", '"v0"', f"v{generator.randrange(size)}"])
        triples.append((f"v{generator.randrange(size)}", pick(roles), target))
    return penman.encode(penman.Graph(list(dict.fromkeys(triples))))


def test_every_unmatched_triple_is_classed_once():
    generator = random.Random(0)
    for _ in range(300):
        ours, theirs = random_graph(generator), random_graph(generator)
        counts = score([ours], [theirs], metrics="smatch").metrics["smatch"]
        classed = sum(triples for _, _, triples in classify(difference(ours, theirs)))
        assert classed == counts.predicted + counts.gold - 2 * counts.matched, (ours, theirs)


def test_marks_follow_the_graph_as_it_is_written():
    found = difference(
        '(o / Owl :arg0-of (s / see-01 :ARG2-of (f / Fox :mod o)) :quant 2 :poss "s" :poss s)',
        "(s / see-01 :ARG0 (o / owl :quant 2 :poss s))",
    )
    assert found.gold.unmatched_branches() == set()
    assert found.predicted.unmatched_branches() == {
        ("f", "/", "Fox"),
        ("s", ":ARG2-of", "f"),
        ("f", ":mod", "o"),
        ("o", ":poss", '"s"'),
    }


@pytest.fixture
def files(tmp_path):
    long = "Owls see that" + " very" * 8
    gold = f"# ::snt Owls run\n(r / run-02 :ARG0 (o / owl) :time (x / now))\n\n# ::snt {long}\n"
    (tmp_path / "gold.amr").write_text(gold + "(s / see-01 :ARG0 (o / owl))\n")
    (tmp_path / "ours.amr").write_text(
        "(r / run-01 :ARG0 (o / owl) :time (x / now))\n\n(s / see-01 :ARG0 (o / owl))\n"
    )
    row = {"id": "1", "graph": "(o / owl)", "corpus": "c", "source": "s", "line": 1}
    write_table(tmp_path / "train.parquet", [{**row, "sentence": "We see owls."}], GRAPHS)
    return [tmp_path / name for name in ("ours.amr", "gold.amr", "train.parquet")]


def test_scores_by_length_and_by_word(files):
    errors = error_breakdown(*files)
    assert errors["smatch"] == pytest.approx(0.8)
    assert [(c["name"], c["count"], c["cost"]) for c in errors["classes"]] == [
        ("wrong sense", 1, 0.1),
        ("wrong root", 1, 0.1),
    ]
    assert [tuple(group.values()) for group in errors["by_length"][:3]] == [
        ("up to 10", 1, pytest.approx(4 / 6)),
        ("11–20", 1, 1),
        ("21–30", 0, None),
    ]
    assert [tuple(group.values()) for group in errors["by_word"]] == [
        ("seen", 3, 1),
        ("unseen", 1, 0),
        ("no word found", 1, 1),
    ]


def test_an_unreadable_prediction_misses_everything(files):
    files[0].write_text("(r / run-02 :ARG0\n\n(s / see-01 :ARG0 (o / owl))\n")
    expected = score(*files[:2], unreadable="empty").metrics["smatch"].f1
    errors = error_breakdown(*files)
    assert errors["smatch"] == pytest.approx(expected)
    assert sum(c["cost"] for c in errors["classes"]) == pytest.approx(1 - expected)


def test_files_of_unequal_length_are_refused(files):
    files[0].write_text("(o / owl)\n")
    with pytest.raises(InputError, match="differ in length"):
        error_breakdown(*files)
