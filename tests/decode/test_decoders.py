"""Nodes and whole graphs, from scores that are written out or random."""

import numpy as np
import penman
import pytest
import torch
from amr import AMR  # smatch's reader
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from amrpipe.amr.graph import from_tree, lay_out
from amrpipe.decode.graphs import GraphDecoder
from amrpipe.decode.nodes import Mention, NodeDecoder
from amrpipe.features.ids import Ids
from amrpipe.model.batch import COPY
from amrpipe.model.concepts import ConceptScores
from amrpipe.recategorize.nodes import Part
from tests.fixtures.graphs import words_of
from tests.fixtures.tiny import tiny_settings

SETTINGS = tiny_settings(node_threshold=0.5)
ODD_WORDS = ["go", "I", "I", "Bo", "Bo", "not", "7", "030201", "www.a.b/~c", "unhappy", "-", "é"]
ODD_WORDS += [*"\"\\()/:~#,&'", "a/b", "ing", "c", "1,5", "10:30"]


def nodes_for(lexicon, text, categories, label=COPY, chance=0.9, aux=0.5, **changes):
    words = words_of(text)
    category = torch.zeros(1, len(words), len(lexicon.categories))
    category[..., 0] = 1 - chance
    for place, name in enumerate(categories):
        category[0, place, lexicon.categories.index(name)] += chance
    labels = (0.1 + torch.eye(len(lexicon.labels))[label]).expand(1, len(words), -1)
    auxes = torch.tensor([1 - aux, aux]).expand(1, len(words), -1)
    scores = ConceptScores(category.log(), labels.log(), auxes.log())
    (mentions,) = NodeDecoder(Ids(lexicon), tiny_settings(**changes)).decode(scores, [words])
    return [f"{mention.part.kind} {mention.part.stem}" for mention in mentions]


def graph_for(lexicon, parts, edges, root=0, **changes):
    """`parts` are (kind, stem, word)."""
    mentions = [Mention(Part(kind, stem), word, 1.0) for kind, stem, word in parts]
    roles = np.zeros((len(parts), len(parts), len(lexicon.roles)), np.float32)
    roles[..., 0] = 9
    for source, role, target in edges:
        roles[source, target, lexicon.roles.index(role)] = 18
    decoder = GraphDecoder(lexicon, tiny_settings(**changes))
    prediction = decoder.decode(mentions, log_softmax(roles, -1), np.eye(len(parts))[root] * 9 - 9)
    return penman.format(lay_out(prediction.amr).tree, indent=None)


@pytest.mark.parametrize(
    ("text", "categories", "nodes"),
    [
        ("the dogs went", ["", "Concept", "Frame"], ["Concept dog", "Frame go"]),
        ("decision yak", ["Frame", "Frame"], ["Frame decide", "Concept yak"]),
        ("unkind", ["-&Concept"], ["Constant -", "Concept kind"]),
        ("New York", ["name&Ner", "Ner"], ["Concept city", "Concept name", "Ner New", "Ner York"]),
        ("www.a.org", [""], ["Concept url-entity", "String www.a.org"]),
        ("seven", ["Num"], ["Concept thing", "Num 7"]),
        ("the", [""], ["Concept amr-empty"]),
        ("( dog", ["Concept", "Num"], ["Concept amr-empty"]),
    ],
)
def test_words_give_their_nodes(lexicon, text, categories, nodes):
    assert nodes_for(lexicon, text, categories) == nodes


def test_a_listed_label_must_suit_the_category(lexicon):
    you = lexicon.labels.index("you")
    assert nodes_for(lexicon, "go", ["Concept"], label=you) == ["Concept you"]
    assert nodes_for(lexicon, "go", ["Frame"], label=you) == ["Frame go"]


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("Zoltan Kovacs", ["Concept city", "Concept name", "Ner Zoltan", "Ner Kovacs"]),
        ("June", ["Concept date-entity", "Num 6"]),
        ("yak", ["Concept yak"]),
    ],
)
def test_unknown_proper_nouns_are_names_on_request(lexicon, text, nodes):
    lexicon = lexicon.model_copy(update={"aux_categories": [lexicon.categories, ["name&Ner"]]})
    categories = ["", *["Concept"] * len(text.split())]
    assert nodes_for(lexicon, f"see {text}", categories, aux=0.01, proper_names=True) == nodes
    assert nodes_for(lexicon, f"see {text}", categories) == [
        f"Concept {word}" for word in text.lower().split()
    ]


def test_an_unlikely_node_is_left_out(lexicon):
    assert nodes_for(lexicon, "dog", ["Concept"], chance=0.45) == ["Concept amr-empty"]


def test_a_repeated_pronoun_is_one_node_with_the_edges_of_both(lexicon):
    parts = [("Concept", "i", 0), ("Frame", "decide", 1), ("Concept", "i", 2), ("Frame", "go", 3)]
    graph = graph_for(lexicon, parts, [(1, ":ARG0", 0), (1, ":ARG1", 3), (3, ":ARG0", 2)], root=1)
    assert graph == "(d / decide-01 :ARG0 (i / i) :ARG1 (g / go-02 :ARG0 i))"


@pytest.mark.parametrize(("merge", "cities"), [(True, 1), (False, 2)])
def test_a_repeated_entity_is_merged_on_request(lexicon, merge, cities):
    named = [("Concept", "city"), ("Concept", "name"), ("Ner", "Oslo")]
    parts = [("Frame", "go", 0), *((*part, word) for word in (1, 2) for part in named)]
    edges = [(0, ":ARG0", 1), (0, ":ARG1", 4), (2, ":name~reversed", 1), (5, ":name~reversed", 4)]
    graph = graph_for(
        lexicon, parts, [*edges, (2, ":op1", 3), (5, ":op1", 6)], merge_entities=merge
    )
    assert graph.count("/ city") == graph.count(":wiki -") == graph.count('"Oslo"') == cities


@pytest.mark.parametrize(("name", "wiki"), [("New York", ' :wiki "NYC" :name'), ("Bo", " :name")])
def test_a_name_gets_the_link_that_the_lexicon_has(lexicon, name, wiki):
    strings = [("Ner", token, word) for word, token in enumerate(name.split())]
    edges = [(1, ":name~reversed", 0), *((1, f":op{w + 1}", w + 2) for _, _, w in strings)]
    graph = graph_for(lexicon, [("Concept", "city", 0), ("Concept", "name", 0), *strings], edges)
    assert graph.startswith("(c / city" + wiki)


def test_equal_constants_are_one_triple_and_never_the_root(lexicon):
    parts = [("Constant", "-", 0), ("Constant", "-", 1), ("Frame", "go", 2)]
    edges = [(0, ":polarity~reversed", 2), (1, ":polarity~reversed", 2)]
    assert graph_for(lexicon, parts, edges, root=0) == "(g / go-02 :polarity -)"


@given(st.integers(0, 2**32 - 1), st.lists(st.sampled_from(ODD_WORDS), min_size=1, max_size=8))
def test_random_scores_give_a_connected_graph_that_reads_back(lexicon, seed, tokens):
    random, words = np.random.default_rng(seed), words_of(" ".join(tokens))

    def scores(*shape):
        return log_softmax(random.normal(0, 4, shape), -1).astype(np.float32)

    heads = (lexicon.categories, lexicon.labels, lexicon.auxes)
    concepts = ConceptScores(*(torch.from_numpy(scores(1, len(words), len(h))) for h in heads))
    (mentions,) = NodeDecoder(Ids(lexicon), SETTINGS).decode(concepts, [words])
    n = len(mentions)
    amr, places, node_chances, edge_chances = GraphDecoder(lexicon, SETTINGS).decode(
        mentions, scores(n, n, len(lexicon.roles)), scores(n)
    )
    assert (len(places), len(node_chances)) == (len(amr.nodes), len(amr.nodes))
    assert len(edge_chances) == len(amr.edges)
    assert all(0 <= chance <= 1 for chance in node_chances + edge_chances)
    text = penman.format(lay_out(amr).tree, indent=None)
    read, graph = from_tree(penman.parse(text)), penman.decode(text)
    assert (sorted(read.nodes), len(read.edges)) == (sorted(amr.nodes), len(amr.edges))
    assert len(set(graph.triples)) == len(graph.triples)
    assert set(AMR.parse_AMR_line(text).nodes) == graph.variables()
