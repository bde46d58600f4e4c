import pytest
from hypothesis import given
from hypothesis import strategies as st

from amrpipe.annotate.annotator import Annotator, load_tagger
from amrpipe.annotate.numbers import number_value
from amrpipe.annotate.phrases import learn_phrases
from amrpipe.annotate.sentence import MAX_CHARACTERS, MAX_TOKENS, Utterance, split
from amrpipe.annotate.tokenize import tokenize
from tests.fixtures.graphs import amr_of, words_of

PIECES = ["n't", "'s", "-", " ", "<b>", '<a b="c d">', "www.", "1", ".", "km", "Dr", "two ", "&lt;"]
TEXTS = st.lists(st.text(max_size=4) | st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't, and cannot.", "I ca n't , and can not ."),
        ("Anna’s at five o'clock", "Anna ’s at five o'clock"),
        ("Dr. O'Neil left the U.S.", "Dr. O'Neil left the U.S."),
        ("Ask the Dr.", "Ask the Dr ."),
        ("$1,200.50 at 10:30", "$ 1,200.50 at 10:30"),
        ("from -5 in 1990-95", "from -5 in 1990 - 95"),
        ("a well-known B-52 co-pilot", "a well - known B-52 co-pilot"),
        ("5km of p53", "5 km of p53"),
        ("(see http://a.org/b?c=1).", "( see http://a.org/b?c=1 ) ."),
        ("to a.b@c.org, wait...", "to a.b@c.org , wait ..."),
        ("x @-@ y <i>z</i>", "x @-@ y <i> z </i>"),
    ],
)
def test_tokens(text, tokens):
    assert [text[start:end] for start, end in tokenize(text)] == tokens.split()


@given(TEXTS)
def test_tokens_cover_the_text_and_words_run_over_tokens_in_order(text):
    (sentence,) = Annotator(load_tagger("lite")).annotate([Utterance(text)])
    assert "".join(sentence.tokens) == "".join(text.split())
    assert [text[start:end] for start, end in sentence.offsets] == sentence.tokens
    assert all(token.split() == [token] for token in sentence.tokens)
    bounds = [bound for word in sentence.words for bound in (word.start, word.end)]
    assert bounds == sorted(bounds)
    for word in sentence.words:
        assert word.text
        assert word.lemma
        assert word.start < word.end <= len(sentence.tokens)


def test_given_tokens_are_kept_and_found_in_the_text():
    text, tokens = 'a "well-known" a', ("a", "``", "well", "@-@", "known", "''", "a")
    sentence = split(Utterance(text, tokens))
    assert sentence.tokens == list(tokens)
    spelt = [text[start:end] for start, end in sentence.offsets]
    assert spelt == ["a", "", "well", "-", "known", "", "a"]


def test_the_limits():
    assert len(split(Utterance("a " * MAX_TOKENS)).tokens) == MAX_TOKENS
    assert split(Utterance("a " * (MAX_TOKENS + 1))).refusal == "more than 512 tokens"
    assert split(Utterance("", ("a",) * (MAX_TOKENS + 1))).refusal == "more than 512 tokens"
    assert "characters" in split(Utterance("a" * (MAX_CHARACTERS + 1))).refusal


def test_lemmas_and_tags():
    words = words_of("People won’t show them the mice in Paris or www.a.org")
    lemmas = "person will not show they the mouse in paris or www.a.org"
    assert [word.lemma for word in words] == lemmas.split()
    assert [word.ner for word in words[-3:]] == ["NAME", "O", "URL"]
    assert words[6].pos == "NNS"


def test_markup_is_set_aside_and_marks_the_words_inside():
    words = words_of('See <xref rid="F 1">this</xref> &amp; that')
    assert [word.text for word in words] == ["See", "this", "&", "that"]
    assert [word.start for word in words] == [0, 4, 6, 7]
    assert [word.ner.startswith("<xref") for word in words] == [False, True, False, False]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two million three hundred thousand and five", ["2300005"]),
        ("2.5 billion", ["2500000000"]),
        ("nineteen hundred and ninety-nine", ["1999"]),
        ("two thousand million", ["2000000000"]),
        ("twenty-first", ["21"]),
        ("two dozen", ["24"]),
        ("1,200 3rd 1990s", ["1200", "3", "1990"]),
        ("one two", ["1", "2"]),
        ("five and six", ["5", None, "6"]),
        ("hundred and dogs", ["100", None, None]),
        ("two hundred and three hundred", ["200", None, "300"]),
        ("two thousand and three thousand", ["2000", None, "3000"]),
        ("Sept. twice dog", ["9", "2", None]),
    ],
)
def test_each_number_is_one_word(text, values):
    assert [number_value(word.text) for word in words_of(text)] == values


def test_the_longest_phrase_is_joined_by_lemma_and_across_hyphens():
    words = words_of("He gave up on part-time work", ["give-up", "give-up-on", "part-time"])
    assert [(word.lemma, word.start, word.end) for word in words] == [
        ("he", 0, 1),
        ("give-up-on", 1, 4),
        ("part-time", 4, 7),
        ("work", 7, 8),
    ]
    assert (words[1].pos, words[1].ner) == ("COMP", "O")


def test_a_name_that_training_writes_as_one_string_is_joined():
    text = "beta-actin and ERK1/2"
    graph = amr_of('(n / name :op1 "beta-actin" :op2 "ERK1/2")')
    phrases = learn_phrases(Annotator(load_tagger("lite")).tag([Utterance(text)]), [graph], [])
    assert [word.lemma for word in words_of(text, phrases)] == ["beta-actin", "and", "erk1/2"]


def test_phrases_are_those_that_training_does_not_mostly_leave_apart():
    pairs = [
        ("at least one", "(a / at-least :op1 1)"),
        ("Go on", "(g / go-on-15)"),
        ("Go on foot", "(g / go-02 :manner (f / foot))"),
        ("Go on Monday", "(g / go-02)"),
    ]
    sentences = Annotator(load_tagger("lite")).tag([Utterance(text) for text, _ in pairs])
    listed = ["give-up-07", "come-at-01", "run-02"]
    phrases = learn_phrases(sentences, [amr_of(graph) for _, graph in pairs], listed)
    assert phrases == ["at-least", "give-up"]


@pytest.mark.parametrize(
    ("text", "words"),
    [("<b>2</b>A", ["2A"]), ("<b>2</b> A", ["2", "A"]), ("<b>2</b>nd", ["2", "nd"])],
)
def test_a_tag_does_not_cut_a_code_in_two(text, words):
    assert [word.text for word in words_of(text)] == words
