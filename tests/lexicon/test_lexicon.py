import pytest

from amrpipe.amr.graph import Edge
from amrpipe.lexicon.copies import copy_candidates, frame_of, learn_copies
from amrpipe.lexicon.lexicon import read_lexicon
from amrpipe.lexicon.roles import restore, store
from amrpipe.recategorize.nodes import KINDS, Packed
from tests.fixtures.graphs import records, words_of
from tests.fixtures.tiny import TinyCorpus, tiny_settings


def city(wiki, operands):
    return f"(c / city {wiki and ':wiki ' + wiki} :name (n / name {operands}))"


TRAIN = [
    ("Dogs run", "(r / run-02 :ARG0 (d / dog))"),
    ("Dogs run and run", "(a / and :op1 (r / run-02 :ARG0 (d / dog)) :op2 (r2 / run-01))"),
    ("Run !", "(r / run-02 :mode imperative :ARG0 (y / you))"),
    ("Sit !", "(s / sit-01 :mode imperative :ARG1 (y / you) :manner (q / quiet))"),
]
HELD_OUT = records(("Zebras give up", "(g / give-up-07 :beneficiary (z / zebra))")) * 3


def lexicon_of(root, train, dev=HELD_OUT, **splits):
    corpus = TinyCorpus(root, train=records(*train), dev=dev, **splits)
    return read_lexicon(corpus.job(root, tiny_settings(min_count=2)).lexicon)


def candidates(text, table=None, frames=()):
    table = table or {kind: {} for kind in KINDS}
    labels = copy_candidates(words_of(text)[0], table, frames, {})
    return dict(zip(KINDS, labels, strict=True))


@pytest.mark.parametrize(
    ("text", "kind", "label"),
    [
        ("mice", "Concept", "mouse"),
        ("quickly", "Concept", "quick"),
        ("what", "Concept", "amr-unknown"),
        ("must", "Frame", "obligate"),
        ("never", "Constant", "-"),
        ("dog", "Constant", ""),
        ("two hundred", "Num", "200"),
        ("dog", "Num", ""),
        ("paris", "Ner", "Paris"),
        ("mTOR", "Ner", "mTOR"),
        ("de", "Ner", "de"),
        ("Mice", "String", "Mice"),
        ("030201", "Date", "030201"),
    ],
)
def test_what_a_word_copies_to_before_any_training(text, kind, label):
    assert candidates(text, frames={"obligate"})[kind] == label


def test_the_nearest_known_frame():
    frames, listed = {"decide", "happy", "abolish", "wake"}, {"abolition": "abolish"}
    lemmas = ["decision", "unhappy", "abolition", "awake", "dog"]
    found = [frame_of(lemma, frames, listed) for lemma in lemmas]
    assert found == ["decide", "happy", "abolish", "awake", "dog"]


def test_copies_are_learnt_from_best_matches_only():
    examples = [
        (words_of("Italian destruction"), [Packed("Ner", "Italy"), Packed("Frame", "destroy")]),
        (words_of("a player plays"), [Packed("Frame", "play")]),
        (words_of("ERK"), [Packed("Ner", "ERK")]),
    ]
    table = learn_copies(examples, {})
    assert candidates("Erk", table)["Ner"] == "Erk"
    assert table["Frame"] == {"destruction": "destroy", "play": "play"}  # and not "player"
    assert candidates("Italian", table)["Ner"] == "Italy"
    assert candidates("Italian", table)["Concept"] == "italian"


def test_vocabularies_and_senses(tmp_path):
    lexicon = lexicon_of(tmp_path, TRAIN)
    assert lexicon.labels[2:] == ["imperative", "you"]  # often not copied, unlike dog or quiet
    assert lexicon.roles == ["", ":ARG0", ":ARG1", ":mode~reversed", ":mod~reversed"]
    assert lexicon.senses["run"] == ["-02", "-01"]
    assert (lexicon.sense("run"), lexicon.sense("unseen")) == ("-02", "-01")


def test_nothing_comes_from_dev_or_test(tmp_path):
    other = lexicon_of(tmp_path / "a", TRAIN, dev=records(*TRAIN))
    assert lexicon_of(tmp_path / "b", TRAIN, test=HELD_OUT) == other


def test_wiki_links_are_the_commonest_of_a_name_or_its_start(tmp_path):
    york = ':op2 "York" :op1 "New"'
    graphs = [city('"State"', york), city('"NYC"', york), city('"NYC"', york)]
    lexicon = lexicon_of(tmp_path, [("New York", graph) for graph in graphs])
    assert lexicon.link(["new", "YORK"]) == lexicon.link(["New"]) == '"NYC"'
    assert lexicon.link(["Oslo"]) == "-"
    assert not any("wiki" in role for role in lexicon.roles)


def test_wiki_links_go_only_as_far_as_training_has_them(tmp_path):
    train = [(name, city("", f':op1 "{name}"')) for name in ("Rome", "Bern")]
    lexicon = lexicon_of(tmp_path, [*train, ("Oslo", city('"Oslo"', ':op1 "Oslo"'))])
    assert [lexicon.link([name]) for name in ("Oslo", "Rome", "Lima")] == ['"Oslo"', "", ""]


@pytest.mark.parametrize("role", [":ARG0", ":op12", ":snt1", ":mod", ":consist-of", ":topic"])
def test_only_numbered_roles_keep_their_direction(role):
    edge = Edge(0, role, 1)
    assert (store(edge).source == 0) == role[-1].isdigit()
    assert restore(store(edge)) == edge
