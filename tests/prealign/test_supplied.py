import logging

import penman
import pytest

from amrpipe.amr.graph import from_tree, unquote
from amrpipe.amr.records import Record, read_records
from amrpipe.annotate.sentence import Utterance, split
from amrpipe.annotate.stage import annotate_corpus
from amrpipe.config.settings import Settings
from amrpipe.corpus.tables import GRAPHS, read_table, write_table
from amrpipe.errors import InputError
from amrpipe.prealign.stage import ALIGNMENTS, prealign_corpus
from amrpipe.prealign.supplied import SuppliedAlignments
from amrpipe.prealign.transfer import match_nodes, retokenize

CORPUS = [
    ("1", "X-ray dogs can't nap.", "(n / nap-01 :ARG0 (d / dog :mod (x / x-ray)) :polarity -)"),
    ("2", "Cats see cats.", "(s / see-01 :ARG0 (c / cat) :ARG1 (c2 / cat))"),
]
# Other tokens, records in another order, and branches too. The cats are crossed, unlike the rules'.
JAMR = """# ::id 2
# ::tok Cats see cats .
# ::alignments 0-1|0.0 1-2|0 2-3|0.1
(a / see-02 :ARG1 (c / cat) :ARG0 (c2 / cat))

# ::id 1
# ::tok X - ray dogs can 't nap .
# ::alignments 0-3|0.0.0 3-4|0.0 6-7|0
(n / nap-01 :ARG0 (d / dog :mod (x / x-ray)) :polarity -)
"""
ISI = """# ::tok cats see cats .
(a / see-01~e.1 :ARG1 (c / cat~e.0) :ARG0 (c2 / cat~e.2))

# ::id another-name
# ::tok x @-@ ray dogs can't nap .
(n / nap-01~e.5 :polarity - :ARG0~e.4 (d / dog~e.3 :mod (x / x-ray~e.0,2)))
"""
SUPPLIED = [[[4, 5], [1, 2], [0, 1], None], [[1, 2], [2, 3], [0, 1]]]
BY_RULES = [[[4, 5], [1, 2], [0, 1], [3, 4]], [[1, 2], [0, 1], [2, 3]]]


@pytest.fixture
def prealign(tmp_path):
    place = {"tokens": None, "corpus": "toy", "source": "toy.amr", "line": 1}
    rows = [dict(zip(("id", "sentence", "graph"), row, strict=True)) | place for row in CORPUS]
    for name in ("train", "dev"):
        write_table(tmp_path / f"corpus/{name}.parquet", rows, GRAPHS)
    settings = Settings(word_lists=False)
    annotate_corpus(tmp_path / "corpus", None, tmp_path / "annotated", settings)

    def run(*texts):
        paths = [tmp_path / f"supplied-{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        prealign_corpus(tmp_path / "corpus", tmp_path / "annotated", paths, tmp_path / "out")
        return [row["spans"] for row in read_table(tmp_path / "out/train.parquet", ALIGNMENTS)]

    return run


def test_rules_align_by_default(prealign):
    assert prealign() == BY_RULES


@pytest.mark.parametrize("texts", [[JAMR], [ISI], [JAMR.split("\n\n")[0], ISI.split("\n\n")[1]]])
def test_supplied_files_are_carried_over(prealign, texts):
    assert prealign(*texts) == SUPPLIED


def test_rules_fill_gaps_with_a_warning(prealign, caplog):
    with caplog.at_level(logging.WARNING):
        assert prealign(JAMR.split("\n\n")[0]) == [BY_RULES[0], SUPPLIED[1]]
    assert "1 of 2 training sentences (the first has id 1)" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# ::id 1\n# ::tok Birds sing\n(s / sing-01~e.1)", "no training sentence is in"),
        ("# ::id 2\n# ::snt Cats see cats.\n(s / see-01)", "holds no alignments"),
    ],
)
def test_useless_files_are_refused(prealign, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        prealign(text)
    assert not (tmp_path / "out").exists()


def test_repeated_sentences_are_told_apart_by_their_graphs(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("# ::tok Go on\n(g / go-02~e.0)\n\n# ::tok Go on\n(g / go-on-15~e.0,1)\n")
    ours = Record(("# ::snt Go on",), "(g / go-on-15)", "b", 1)
    assert SuppliedAlignments([path]).align(ours, ["Go", "on"]) == [(0, 2)]


def test_escaped_and_missing_tokens():
    theirs = ["-LRB-", "big", "cats", "-RRB-", "really", "nap"]
    spans = retokenize([(2, 3), (5, 6), None], theirs, ["(", "big", "cats", ")", "nap"])
    assert spans == [(2, 3), (4, 5), None]
    assert retokenize([(1, 2)], ["cats", "do", "nap"], ["cats", "nap"]) == [None]


def test_a_revised_graph_keeps_the_nodes_that_remain():
    ours = penman.parse("(a / and :op1 (c / cat :mod (b / big)) :op2 (c2 / cat) :op3 (d / dog))")
    theirs = penman.parse("(o / or :op2 (x / cat) :op1 (y / cat :mod (z / big)))")
    assert match_nodes(ours, theirs) == [None, 2, 3, 1, None]


def test_real_isi_alignments_land_on_the_words_that_spell_names(shared):
    files = SuppliedAlignments([shared / "alignments/alignment-release-dev-bio.txt"])
    spelt = []
    for record in read_records(shared / "data/amr-release-dev-bio.txt"):
        tokens = split(Utterance(record.sentence)).tokens
        spans = files.align(record, tokens)
        for node, span in zip(from_tree(record.tree()).nodes, spans, strict=True):
            if span and node.label.startswith('"'):
                spelt.append(
                    unquote(node.label)[:2].lower() in "".join(tokens[slice(*span)]).lower()
                )
    assert len(spelt) > 1500
    assert sum(spelt) / len(spelt) > 0.9
