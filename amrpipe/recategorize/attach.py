"""Learnt grouping: a node with no word of its own rides on a neighbour's word, as its aux.

"Go!" thus becomes the one packed node Frame[imperative&you](go). `unpack_plain` is the inverse.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from amrpipe.annotate.numbers import number_value
from amrpipe.annotate.sentence import Word
from amrpipe.recategorize.nodes import JOINER, NAME, NUMBER, STRING, Packed
from amrpipe.recategorize.view import Group, View
from amrpipe.resources.morphology import likeness

Cues = Mapping[str, list[str]]  # a wordless node's label -> the forms and tags that announce it

_MIN_CUE_COUNT = 3
_MIN_CUE_SHARE = 0.3  # of the sentences that have the cue
_LONGEST_CHAIN = 4  # of riders that hang from one another
_OFTEN_UNSAID = ("i", "you", "we")


def learn_cues(examples: Iterable[tuple[View, list[Group]]]) -> dict[str, list[str]]:
    n_sentences: Counter[str] = Counter()
    n_together: Counter[tuple[str, str]] = Counter()
    for view, groups in examples:
        present = {cue for word in view.words for cue in _cues_of(word)}
        n_sentences.update(present)
        words_of = _share_words(view, groups)
        labels = {view.label(g.members[0]) for g in groups if _is_single(g) and not words_of[g]}
        n_together.update((label, cue) for label in labels for cue in present)
    cues = defaultdict(list)
    for (label, cue), count in sorted(n_together.items()):
        if count >= max(_MIN_CUE_COUNT, _MIN_CUE_SHARE * n_sentences[cue]):
            cues[label].append(cue)
    return dict(cues)


def attach(view: View, groups: list[Group], cues: Cues) -> list[tuple[Group, list[Group]]]:
    """Each group with its riders, and the groups that it was made from."""
    words_of = _share_words(view, groups)
    spoken = set().union(*words_of.values())
    hosts = {node: g for g in groups if words_of[g] and _has_room(g) for node in g.members}
    riders: dict[Group, list[Group]] = defaultdict(list)
    wordless = [group for group in groups if _is_single(group) and not words_of[group]]
    for group in wordless * _LONGEST_CHAIN:
        node = group.members[0]
        if node in hosts:
            continue
        announcing = set(cues.get(view.label(node), ()))
        cued = {word for word in view.words if announcing.intersection(_cues_of(word))}
        near = [hosts[other] for _, other in view.branches[node] if other in hosts]
        beyond = [
            hosts[far]
            for _, other in view.branches[node]
            for _, far in view.branches[other]
            if far in hosts
        ]
        named = {word for word in cued if word.text.lower() in announcing}
        fitting = [h for h in near if words_of[h] & cued] + [
            h for h in beyond if words_of[h] & named
        ]
        host = fitting[0] if fitting else None
        leaf = len(view.branches[node]) == 1 or view.label(node) in _OFTEN_UNSAID
        if host is None and near and leaf and cued <= spoken:
            host = near[0]
        if host:
            hosts[node] = host
            riders[host].append(group)
    carried = {group for own in riders.values() for group in own}
    return [(_carrying(view, g, riders[g]), [*riders[g], g]) for g in groups if g not in carried]


def _carrying(view: View, host: Group, riders: list[Group]) -> Group:
    if not riders:
        return host
    nodes = sorted((rider.members[0] for rider in riders), key=view.label)
    aux = JOINER.join(filter(None, (*map(view.label, nodes), host.packed.aux)))
    return Group(host.packed._replace(aux=aux), (*nodes, *host.members), "attached")


def _cues_of(word: Word) -> tuple[str, ...]:
    return word.text.lower(), f"<{word.pos}>", f"[{word.ner}]"


def _has_room(group: Group) -> bool:
    """The last aux of a name is read as its entity type."""
    return group.packed.kind != NAME or bool(group.packed.aux)


def _is_single(group: Group) -> bool:
    """Whether an aux can spell the group out."""
    plain = group.rule == "plain" and group.packed.kind != STRING
    return plain and JOINER not in group.packed.label


def _share_words(view: View, groups: list[Group]) -> dict[Group, set[Word]]:
    """Where equal nodes outnumber their words, as in "figures 1 and 2", the later get none."""
    words_of = {}
    n_earlier: Counter[Packed] = Counter()
    for group in groups:
        words = _words_of(view, group)
        surplus = _is_single(group) and n_earlier[group.packed] >= len(words)
        words_of[group] = set() if surplus else words
        n_earlier[group.packed] += 1
    return words_of


def _words_of(view: View, group: Group) -> set[Word]:
    """The words that match a group's label best."""
    label, negated = group.packed.label.lower(), group.packed.category.startswith("-")
    if group.packed.kind == NUMBER:
        return {word for word in view.words if number_value(word.text) == label}
    scores = [likeness(w.text.lower(), w.lemma, label, view.listed, negated) for w in view.words]
    best = max(scores, default=0)
    return {word for word, score in zip(view.words, scores, strict=True) if score == best > 0}
