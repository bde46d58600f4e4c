import json

import pytest

from amrpipe.annotate.stage import annotate_corpus
from amrpipe.config.settings import Settings
from amrpipe.corpus.ingest import ingest
from amrpipe.corpus.sources import find_sources
from amrpipe.recategorize.nodes import Packed, part_of
from amrpipe.recategorize.packer import Packer, unpack
from amrpipe.recategorize.stage import recategorize_corpus, round_trip
from tests.fixtures.graphs import amr_of, words_of

PACKER = Packer(rules=("names", "roles", "entities", "templates"))
CITY = '(c / city :wiki "New_York" :name (n / name :op2 "York" :op1 "New"))'
TEACHER = "(p / person :ARG0-of (t / teach-01))"
UNHAPPY = "(h / happy-01 :polarity -)"
# A sentence, its graph, and the packed nodes as category(label)aux.
FIRING = [
    ("New York", CITY, "name&Ner(New)city Ner(York)"),
    ("Bo", '(n / name :op1 "Bo")', "name&Ner(Bo)"),
    (
        "my aunt",
        "(p / person :ARG0-of (h / have-rel-role-91 :ARG1 (i / i) :ARG2 (a / aunt)))",
        "have-rel-role-91&Concept(aunt)person Concept(i)",
    ),
    ("staff", "(h / have-org-role-91 :ARG1 (s / staff))", "have-org-role-91&Concept(staff)"),
    (
        "June 1985",
        "(d / date-entity :month 6 :year 1985)",
        "date-entity&Num(6) date-entity&Num(1985)",
    ),
    ("030200", "(d / date-entity :year 2003 :month 2)", "date-entity&Date(030200)"),
    ("5 %", "(p / percentage-entity :value 5)", "percentage-entity&Num(5)"),
    ("a teacher", TEACHER, "person&Frame(teach)"),
    ("an opinion", "(t / thing :ARG1-of (o / opine-01))", "thing&Frame(opine)"),
    ("biggest", "(b / big :degree (m / most))", "most&Concept(big)"),
    (
        "a guitarist",
        "(p / person :ARG0-of (p2 / play-11 :ARG2 (g / guitar)))",
        "play-11&person&Concept(guitar)",
    ),
    (
        "2 miles",
        "(d / distance-quantity :quant 2 :unit (m / mile))",
        "distance-quantity&Concept(mile) Num(2)",
    ),
    (
        "a price",
        "(m / monetary-quantity :ARG2-of (p / price-01))",
        "monetary-quantity&Frame(price)",
    ),
    ("a year", "(t / temporal-quantity :unit (y / year))", "temporal-quantity&Concept(year)"),
    ("Monday", "(d / date-entity :weekday (m / monday))", "date-entity&Concept(monday)"),
    ("unhappy", UNHAPPY, "-&Frame(happy)"),
]
NOT_FIRING = [
    ("a name", "(n / name :op1 (x / unknown))"),
    ("a post", "(h / have-org-role-91 :ARG0 (p / person))"),
    ("twice", "(r / rate-entity :ARG1 2)"),
    ("no date", "(d / date-entity :polarity -)"),
    ("people who teach", TEACHER),
    ("an instructor", TEACHER),
    ("a teacher and writer", "(p / person :ARG0-of (t / teach-01) :ARG0-of (w / write-01))"),
    ("the most famous", "(f / famous :degree (m / most))"),
    ("not happy", UNHAPPY),
    ("unhappy", "(h / happy-01)"),
]


def pack(sentence, graph, packer=PACKER):
    return packer.pack(amr_of(graph), words_of(sentence))


def written(groups):
    return " ".join("{}({}){}".format(*group.packed) for group in groups)


def stems(*sequence):
    return [part.stem for parts in unpack(sequence) for part in parts]


@pytest.mark.parametrize(("sentence", "graph", "expected"), FIRING)
def test_a_rule_fires_and_its_inverse_restores_the_nodes(sentence, graph, expected):
    amr, groups = amr_of(graph), pack(sentence, graph)
    assert written(groups) == expected
    members = [member for group in groups for member in group.members]
    assert sorted(members) == [i for i, node in enumerate(amr.nodes) if "_" not in node.label]
    # In the same order, since training takes parts from the members and parsing from `unpack`.
    assert stems(*(g.packed for g in groups)) == [part_of(amr.nodes[m]).stem for m in members]


@pytest.mark.parametrize(("sentence", "graph"), NOT_FIRING)
def test_no_rule_fires(sentence, graph):
    assert [group.rule for group in pack(sentence, graph)] == ["plain"] * len(amr_of(graph).nodes)


@pytest.mark.parametrize("rule", PACKER.rules)
def test_a_rule_can_be_switched_off(rule):
    def fired(packer):
        return {g.rule.split(":")[0] for case in FIRING for g in pack(*case[:2], packer)}

    others = Packer(rules=[name for name in PACKER.rules if name != rule])
    assert fired(PACKER) - fired(others) == {rule}


def test_rare_groups_stay_apart():
    cases = [("Bo", '(p / person :name (n / name :op1 "Bo"))')] * 2 + [FIRING[0][:2]]
    cases.append(("a teacher", TEACHER))
    packer = PACKER.fitted([(amr_of(graph), words_of(text)) for text, graph in cases], min_count=2)
    assert [written(pack(*case, packer)) for case in cases[1:]] == [
        "name&Ner(Bo)person",
        "Concept(city) name&Ner(New) Ner(York)",
        "Concept(person) Frame(teach)",
    ]


def test_a_name_goes_on_only_in_the_next_word():
    first, second = Packed("name&Ner", "New", "city"), Packed("Ner", "York")
    assert stems(first, None, second) == ["city", "name", "New", "name", "York"]
    assert stems(first, first) == ["city", "name", "New"] * 2


def test_values_share_a_date_until_another_node_comes_between():
    day, month = Packed("date-entity&Num", "4"), Packed("date-entity&Num", "7")
    assert stems(day, None, month) == ["date-entity", "4", "7"]
    assert stems(day, Packed("Concept", "and"), month).count("date-entity") == 2
    share = Packed("percentage-entity&Num", "5")
    assert stems(share, share) == ["percentage-entity", "5"] * 2


def test_the_round_trip_counts_a_lost_node():
    graph = "(a / and :op1 (d / date-entity :year 1990) :op2 (e / date-entity :year 1995))"
    counts = round_trip([amr_of(graph)], [pack("1990 and 1995", graph)])
    assert list(counts.values()) == [5, 3, 4, 4, 8 / 9]


@pytest.mark.parametrize("name", ["lpp", "bio"])
def test_the_round_trip_on_public_dev_splits(shared, tmp_path, name):
    data, settings = shared / "data", Settings(min_count=1)
    sources = find_sources(name, {}, data)
    # Fitted on dev itself with no threshold, so that every rule fires wherever it can.
    sources.splits["train"] = sources.splits.pop("dev")
    del sources.splits["test"]
    corpus, annotated, packed = (tmp_path / stage for stage in ("corpus", "annotated", "packed"))
    ingest(sources, corpus, tmp_path)
    annotate_corpus(corpus, data, annotated, settings)
    recategorize_corpus(corpus, annotated, data, packed, settings)
    report = json.loads((packed / "report.json").read_bytes())["train"]
    assert report["f1"] >= 0.98
    assert report["packed_nodes"] < 0.97 * report["gold_nodes"]
