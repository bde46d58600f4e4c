"""The rule-based aligner of JAMR (Flanigan et al. 2014), whose own code no longer builds.

Each rule sweeps the graph depth-first. A matching rule gives a node the leftmost fitting words
that are still free; a joining rule adds a node to the span of a neighbour.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from unicodedata import normalize

from rapidfuzz.distance import Prefix

from amrpipe.amr.graph import Alignment, Amr, Span, split_sense, unquote
from amrpipe.prealign.forms import word_forms

_PREFIX = 4  # letters that a fuzzy match must share
_ROLE_FRAME = r"have-(?:org|rel)-role"
_NEGATIONS = frozenset({"no", "not", "non", "nt", "n't", "n’t"})


def align_by_rules(tokens: Sequence[str], amr: Amr) -> Alignment:
    """The span of each node of a graph from `from_tree`, or None where no rule fits.

    >>> import penman
    >>> from amrpipe.amr.graph import from_tree
    >>> graph = penman.parse("(s / sing-01 :polarity - :ARG0 (p / person :ARG0-of (h / hunt-01)))")
    >>> align_by_rules("Hunters do not sing".split(), from_tree(graph))
    [(3, 4), (2, 3), (0, 1), (0, 1)]
    """
    state = _State(tokens, amr)
    for match in (_name, _fuzzy_name, _date, _concept, _fuzzy_concept, _united_states, _initials):
        for node in state.unaligned():
            match(state, node)
    for node in state.unaligned():
        _gather_name(state, node)
    _join_parent(state, ".*", ":name")
    _join_role_frames(state)
    _join_parent(state, ".*-quantity", ":unit")
    _join_parent(state, "person|thing", ".*-of")
    _join_parent(state, "person", ".*", only_child=True)
    _join_child(state, "government-organization", r":ARG\d-of")
    for node in state.unaligned():
        _negation(state, node)
    _join_child(state, ".*", ":polarity", word=r"(?:un|in|il).+|.+(?:less|n['’]?t)")
    _join_child(state, ".*", ":degree", word=r".+est")
    _join_role_frames(state)
    _join_child(state, ".*", ":wiki")
    return state.spans


class _State:
    """A sentence, its graph as a tree, and what has been aligned so far."""

    def __init__(self, tokens: Sequence[str], amr: Amr) -> None:
        self.words = [_fold(token) for token in tokens]
        self.free = [True] * len(tokens)
        self.spans: Alignment = [None] * len(amr.nodes)
        self.labels = [
            _fold(unquote(label) if constant else split_sense(label)[0])
            for label, constant in amr.nodes
        ]
        self.wiki = {target for _, role, target in amr.edges if role == ":wiki"}
        self.children: list[list[tuple[str, int]]] = [[] for _ in amr.nodes]
        # Nodes and edges are numbered as written, so the edge that defines a node is, but for
        # mentions ahead of a definition, the first that brings the next number.
        defined = 1
        for source, role, target in amr.edges:
            if target == defined > source:
                self.children[source].append((role, target))
            elif source == defined > target:
                self.children[target].append((role + "-of", source))
            else:
                continue
            defined += 1
        self.with_form: dict[str, list[int]] = defaultdict(list)
        self.with_prefix: dict[str, list[int]] = defaultdict(list)
        for position, word in enumerate(self.words):
            self.with_prefix[word[:_PREFIX]].append(position)
            for form in word_forms(word):
                self.with_form[form].append(position)

    def unaligned(self) -> Iterator[int]:
        """Lazily, as a rule may align nodes further on. No word ever spells a `:wiki` value."""
        return (n for n, span in enumerate(self.spans) if span is None and n not in self.wiki)

    def under(self, node: int, role: str) -> list[int]:
        return [child for name, child in self.children[node] if re.fullmatch(role, name)]

    def name_parts(self, node: int) -> list[int]:
        return self.under(node, r":op\d+") if self.labels[node] == "name" else []

    def take(self, nodes: list[int], fit: Callable[[int], int | None]) -> bool:
        """Give nodes the leftmost free span; `fit` tells from a start where the span would end."""
        for start in range(len(self.words)):
            end = fit(start) if self.free[start] else None
            if end and end <= len(self.words) and all(self.free[start:end]):
                self.assign(nodes, (start, end))
                return True
        return False

    def take_word(self, node: int, positions: Sequence[int]) -> None:
        position = next((position for position in positions if self.free[position]), None)
        if position is not None:
            self.assign([node], (position, position + 1))

    def assign(self, nodes: list[int], span: Span) -> None:
        for node in nodes:
            self.spans[node] = span
        self.free[span[0] : span[1]] = [False] * (span[1] - span[0])


def _fold(text: str) -> str:
    return normalize("NFC", text).lower()


def _name(state: _State, node: int) -> None:
    if parts := state.name_parts(node):
        spelling = "".join(state.labels[part] for part in parts)
        _take_spelling(state, [node, *parts], spelling)


def _take_spelling(state: _State, nodes: list[int], spelling: str) -> bool:
    """Tokenisers differ on "B-Raf" and "U.S.", so only letters and digits have to agree."""
    wanted = _letters(spelling)

    def fit(start: int) -> int | None:
        spelt = ""
        for end in range(start, len(state.words)):
            spelt += _letters(state.words[end])
            if not spelt or not wanted.startswith(spelt):
                break
            if spelt == wanted:
                return end + 1
        return None

    return state.take(nodes, fit)


def _letters(text: str) -> str:
    return text if text.isalnum() else "".join(filter(str.isalnum, text))


def _fuzzy_name(state: _State, node: int) -> None:
    if parts := state.name_parts(node):
        wanted = [state.labels[part][:_PREFIX] for part in parts]

        def fit(start: int) -> int | None:
            end = start + len(wanted)
            return end if [word[:_PREFIX] for word in state.words[start:end]] == wanted else None

        state.take([node, *parts], fit)


def _date(state: _State, node: int) -> None:
    if state.labels[node] != "date-entity":
        return
    parts = [part for role in (":year", ":month", ":day") for part in state.under(node, role)[:1]]
    if not parts:
        return
    values = [state.labels[part] for part in parts]
    packed = "".join(value[-2:].zfill(2) for value in values).ljust(6, "0")  # YYMMDD

    def fit(start: int) -> int | None:
        if state.words[start] == packed:
            return start + 1
        nearby = range(start, min(start + 2 * len(values), len(state.words)))
        places = [place for place in nearby if _letters(state.words[place])][: len(values)]
        if len(places) < len(values) or places[0] != start:
            return None
        forms = [word_forms(state.words[place].lstrip("0")) for place in places]
        for order in permutations(values):
            if all(value in form for value, form in zip(order, forms, strict=True)):
                return places[-1] + 1
        return None

    state.take([node, *parts], fit)


def _concept(state: _State, node: int) -> None:
    if state.labels[node] != "-":
        state.take_word(node, state.with_form.get(state.labels[node], ()))


def _fuzzy_concept(state: _State, node: int) -> None:
    label = state.labels[node]
    if len(label) >= _PREFIX and not re.fullmatch(_ROLE_FRAME, label):
        longest_first = sorted(
            state.with_prefix.get(label[:_PREFIX], ()),
            key=lambda position: -Prefix.similarity(label, state.words[position]),
        )
        state.take_word(node, longest_first)


def _united_states(state: _State, node: int) -> None:
    parts = state.name_parts(node)
    if [state.labels[part] for part in parts] == ["united", "states"]:
        _take_spelling(state, [node, *parts], "us")


def _initials(state: _State, node: int) -> None:
    parts = state.name_parts(node)
    if len(parts) > 1 and not any(state.spans[part] for part in parts):
        initials = "".join(state.labels[part][:1] for part in parts)
        _take_spelling(state, [node, *parts], initials)


def _gather_name(state: _State, node: int) -> None:
    """A name joins its parts if they were aligned side by side, or if just one of them was."""
    parts = state.name_parts(node)
    spans = sorted(span for part in parts if (span := state.spans[part]))
    if not spans or 1 < len(spans) < len(parts):
        return
    start, end = spans[0][0], spans[-1][1]
    own = {position for span in spans for position in range(*span)}
    if all(state.free[position] or position in own for position in range(start, end)):
        state.assign([node, *parts], (start, end))


def _negation(state: _State, node: int) -> None:
    if state.labels[node] == "-":
        state.take_word(node, [n for n, word in enumerate(state.words) if word in _NEGATIONS])


def _join_role_frames(state: _State) -> None:
    _join_parent(state, _ROLE_FRAME, ":ARG2")
    _join_parent(state, "have-org-role", ":ARG1")


def _join_parent(state: _State, label: str, role: str, only_child: bool = False) -> None:
    """An unaligned parent takes the span of its first aligned child under `role`."""
    for node in state.unaligned():
        if re.fullmatch(label, state.labels[node]) and not (
            only_child and state.children[node][1:]
        ):
            spans = (state.spans[child] for child in state.under(node, role))
            state.spans[node] = next(filter(None, spans), None)


def _join_child(state: _State, label: str, role: str, word: str = ".*") -> None:
    """Unaligned children under `role` take their parent's span, if it starts with such a word."""
    for node, span in enumerate(state.spans):
        if span and state.children[node] and re.fullmatch(label, state.labels[node]):
            for child in state.under(node, role):
                if state.spans[child] is None and re.fullmatch(word, state.words[span[0]]):
                    state.spans[child] = span
