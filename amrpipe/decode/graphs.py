"""Nodes and their scores to one finished graph: merged mentions, edges, root, senses and wiki."""

from typing import NamedTuple

import numpy as np

from amrpipe.amr.graph import EMPTY, Amr, Edge, Node
from amrpipe.config.settings import Settings
from amrpipe.decode.edges import choose_edges
from amrpipe.decode.nodes import Mention
from amrpipe.lexicon.lexicon import Lexicon
from amrpipe.lexicon.roles import is_core, restore
from amrpipe.model.batch import NULL
from amrpipe.recategorize.nodes import CONCEPT, FRAME, NAME, Part

_PRONOUNS = frozenset({"i", "you", "he", "she", "it", "we", "they"})


class Prediction(NamedTuple):
    amr: Amr
    words: list[int | None]  # of each node
    node_probabilities: list[float]
    edge_probabilities: list[float]


NOTHING = Prediction(EMPTY, [None], [1.0], [])


class _Name(NamedTuple):
    """Mentions, by number."""

    entity: int | None
    name: int
    strings: list[int]


class GraphDecoder:
    def __init__(self, lexicon: Lexicon, settings: Settings) -> None:
        self._lexicon, self._settings = lexicon, settings
        self._roles = lexicon.roles[1:]
        self._reversed = np.array([not is_core(role) for role in self._roles])

    def decode(self, mentions: list[Mention], roles: np.ndarray, root: np.ndarray) -> Prediction:
        """Log-probabilities: `roles` is [sources, targets, roles] and `root` is [mentions]."""
        if len(mentions) == 1 and mentions[0].part.node() == EMPTY.nodes[0]:
            return NOTHING
        odds = roles[..., 1:] - roles[..., NULL, None]
        first = _first_mentions(mentions, _names(mentions) if self._settings.merge_entities else [])
        chances, root = roles[..., 1:].copy(), root.copy()
        for later, earlier in enumerate(first):
            if later != earlier:
                root[earlier] = np.logaddexp(root[earlier], root[later])
                for table in (odds, chances):
                    table[earlier] = np.maximum(table[earlier], table[later])
                    table[:, earlier] = np.maximum(table[:, earlier], table[:, later])
        kept = sorted(set(first))
        nodes = [self._node(mentions[number].part) for number in kept]
        constant = np.array([node.constant for node in nodes])
        odds = odds[np.ix_(kept, kept)] if len(kept) < len(first) else odds
        chosen = choose_edges(odds, constant, self._reversed)
        prediction = Prediction(
            Amr(
                tuple(nodes),
                tuple(restore(Edge(i, self._roles[role], j)) for i, j, role in chosen),
                int(np.where(constant, -np.inf, root[kept]).argmax()),
            ),
            [mentions[number].word for number in kept],
            [mentions[number].probability for number in kept],
            [float(np.exp(chances[kept[i], kept[j], role])) for i, j, role in chosen],
        )
        return self._with_wiki(_without_repeats(prediction))

    def _node(self, part: Part) -> Node:
        if part.kind == FRAME and not part.sense:
            part = part._replace(sense=self._lexicon.sense(part.stem))
        return part.node()

    def _with_wiki(self, prediction: Prediction) -> Prediction:
        """A link is looked up, not predicted, so it has its entity's probability."""
        amr, words, node_chances, edge_chances = prediction
        nodes, edges, linked = list(amr.nodes), list(amr.edges), set()
        for entity, role, name in amr.edges:
            if role != ":name" or entity in linked:
                continue
            linked.add(entity)
            operands = [e for e in amr.edges if e.source == name and e.role.startswith(":op")]
            operands.sort(key=lambda edge: (len(edge.role), edge.role))
            if link := self._lexicon.link([nodes[e.target].label.strip('"') for e in operands]):
                edges.append(Edge(entity, ":wiki", len(nodes)))
                nodes.append(Node(link, constant=True))
                words.append(None)
                node_chances.append(node_chances[entity])
                edge_chances.append(node_chances[entity])
        return prediction._replace(amr=Amr(tuple(nodes), tuple(edges), amr.root))


def _names(mentions: list[Mention]) -> list[_Name]:
    """Unpacking lists a name as its entity type if it has one, `name`, and its strings."""
    names: list[_Name] = []
    for number, mention in enumerate(mentions):
        if mention.part.kind != NAME or not number:
            continue
        if mentions[number - 1].part == Part(CONCEPT, "name"):
            typed = number > 1 and mentions[number - 2].word == mention.word
            names.append(_Name(number - 2 if typed else None, number - 1, [number]))
        elif names:
            names[-1].strings.append(number)
    return names


def _first_mentions(mentions: list[Mention], names: list[_Name]) -> list[int]:
    """For each mention, the first one of the same pronoun or the same named entity."""
    first = list(range(len(mentions)))
    seen: dict[tuple[Part, ...], list[int]] = {}
    pronouns = [[n] for n, (part, _, _) in enumerate(mentions) if _is_pronoun(part)]
    entities = [[n.entity, n.name, *n.strings] for n in names if n.entity is not None]
    for numbers in pronouns + entities:
        earlier = seen.setdefault(tuple(mentions[number].part for number in numbers), numbers)
        for number, original in zip(numbers, earlier, strict=True):
            first[number] = original
    return first


def _is_pronoun(part: Part) -> bool:
    return part.kind == CONCEPT and part.stem in _PRONOUNS


def _without_repeats(prediction: Prediction) -> Prediction:
    """Equal constants under one node and role are one triple."""
    amr = prediction.amr
    triples = {
        (source, role, amr.nodes[target] if amr.nodes[target].constant else target): number
        for number, (source, role, target) in reversed(list(enumerate(amr.edges)))
    }
    if len(triples) == len(amr.edges):
        return prediction
    edges = sorted(triples.values())
    nodes = sorted({amr.root, *(end for n in edges for end in amr.edges[n][::2])})
    place = {node: number for number, node in enumerate(nodes)}
    return Prediction(
        Amr(
            tuple(amr.nodes[node] for node in nodes),
            tuple(Edge(place[s], role, place[t]) for s, role, t in (amr.edges[n] for n in edges)),
            place[amr.root],
        ),
        [prediction.words[node] for node in nodes],
        [prediction.node_probabilities[node] for node in nodes],
        [prediction.edge_probabilities[edge] for edge in edges],
    )
