"""What kinds of error a parser makes, and on which sentences and words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from amrpipe.amr.graph import from_tree, split_sense
from amrpipe.amr.records import Record
from amrpipe.annotate.tokenize import tokenize
from amrpipe.corpus.tables import GRAPHS, read_table
from amrpipe.prealign.rules import align_by_rules
from amrpipe.report.differences import Difference, Side, differ, read_pairs
from amrpipe.scoring.triples import INSTANCE, ROOT

EXAMPLES = 30
_LONGEST = (10, 20, 30, 40)  # tokens, in each group of sentences but the last
_LENGTHS = ("up to 10", "11–20", "21–30", "31–40", "over 40")
_WORDS = ("seen", "unseen", "no word found")

Error = tuple[str, str, int]  # its class, an example, and the unmatched triples that it stands for


def error_breakdown(predicted: Path, gold: Path, training_table: Path) -> dict[str, Any]:
    """Sort the triples that exact Smatch leaves unmatched into classes, costliest first.

    The result is plain data, with scores as fractions:
        smatch     the classes' costs add up to 1 - smatch
        classes    [{name, count, cost, examples: [(text, count)]}]
        by_length  [{tokens, sentences, smatch}]
        by_word    [{word, concepts, recall}]: gold concepts, by whether training had their word
    """
    known = {
        token.lower()
        for row in read_table(training_table, GRAPHS)
        for token in _tokens(row["sentence"])
    }
    examples: dict[str, Counter[str]] = defaultdict(Counter)
    unmatched: Counter[str] = Counter()
    lengths: dict[str, list[Difference]] = {name: [] for name in _LENGTHS}
    found: dict[str, list[bool]] = {name: [] for name in _WORDS}
    for ours, theirs in read_pairs(predicted, gold):
        difference = differ(ours, theirs)
        for name, example, triples in classify(difference):
            examples[name][example] += 1
            unmatched[name] += triples
        tokens = _tokens(theirs.sentence or "")
        lengths[_LENGTHS[bisect_left(_LONGEST, len(tokens))]].append(difference)
        for word, recalled in _recall_by_word(difference, theirs, tokens, known):
            found[word].append(recalled)

    differences = [difference for group in lengths.values() for difference in group]
    size = sum(difference.size for difference in differences)
    return {
        "smatch": _smatch(differences),
        "classes": [
            {
                "name": name,
                "count": examples[name].total(),
                "cost": triples / size,
                "examples": examples[name].most_common(EXAMPLES),
            }
            for name, triples in unmatched.most_common()
        ],
        "by_length": [
            {"tokens": name, "sentences": len(group), "smatch": _smatch(group)}
            for name, group in lengths.items()
        ],
        "by_word": [
            {"word": name, "concepts": len(hits), "recall": sum(hits) / len(hits) if hits else None}
            for name, hits in found.items()
        ],
    }


def classify(difference: Difference) -> Iterator[Error]:
    """Give each unmatched triple of either side to exactly one error."""
    yield from _concept_errors(difference)
    yield from _constant_errors(difference)
    yield from _edge_errors(difference)
    gold, predicted = difference.gold, difference.predicted
    if roots := sum(role == ROOT for side in (gold, predicted) for _, role, _ in side.attributes):
        ours = predicted.triples.concept(0) if predicted.triples.size else "nothing"
        yield "wrong root", f"{gold.triples.concept(0)} → {ours}", roots


def _concept_errors(difference: Difference) -> Iterator[Error]:
    # Smatch pairs unlike concepts as it pleases, so these are paired by their names instead.
    missed, spurious = (_concepts(side) for side in (difference.gold, difference.predicted))
    both = missed & spurious
    yield from (("misplaced concept", concept, 2) for concept in both.elements())
    by_stem = defaultdict(list)
    for concept in (spurious - both).elements():
        by_stem[split_sense(concept)[0]].append(concept)
    for concept in (missed - both).elements():
        stem, sense = split_sense(concept)
        if by_stem[stem]:
            ours = by_stem[stem].pop()
            name = "wrong sense" if sense and ours != stem else "frame or plain concept"
            yield name, f"{concept} → {ours}", 2
        else:
            yield "missed concept", concept, 1
    yield from (("spurious concept", left, 1) for group in by_stem.values() for left in group)


def _constant_errors(difference: Difference) -> Iterator[Error]:
    roles = defaultdict(list)
    for node, role, value in _constants(difference.predicted):
        roles[difference.predicted.partners.get(node), value].append(role)
    for node, role, value in _constants(difference.gold):
        if roles[node, value]:
            yield "confused role", f"{_shown(role)} → {_shown(roles[node, value].pop())}", 2
        else:
            yield "missed constant", _shown(role), 1
    yield from (("spurious constant", _shown(r), 1) for group in roles.values() for r in group)


def _edge_errors(difference: Difference) -> Iterator[Error]:
    gold, predicted = difference.gold, difference.predicted
    between = defaultdict(list)  # predicted edges, by the gold nodes at their ends
    for edge in predicted.relations:
        between[predicted.partners.get(edge[0]), predicted.partners.get(edge[2])].append(edge)
    missed_nodes, spurious_nodes = _wrong_nodes(gold, predicted), _wrong_nodes(predicted, gold)
    for source, role, target in gold.relations:
        if same := between[source, target]:
            yield "confused role", f"{_shown(role)} → {_shown(same.pop()[1])}", 2
        elif opposite := between[target, source]:
            yield "confused role", f"{_shown(role)} → {_shown(opposite.pop()[1])}-of", 2
        else:
            orphan = missed_nodes & {source, target}
            yield "edge of a missed concept" if orphan else "missed edge", _shown(role), 1
    for source, role, target in (edge for group in between.values() for edge in group):
        orphan = spurious_nodes & {source, target}
        yield "edge of a spurious concept" if orphan else "spurious edge", _shown(role), 1


def _wrong_nodes(side: Side, other: Side) -> set[int]:
    """Unmatched nodes whose concept, in any sense, is not among the other side's unmatched."""
    stems = {split_sense(concept)[0] for concept in _concepts(other)}
    return {
        node
        for node, role, concept in side.attributes
        if role == INSTANCE and split_sense(concept)[0] not in stems
    }


def _concepts(side: Side) -> Counter[str]:
    return Counter(concept for _, role, concept in side.attributes if role == INSTANCE)


def _constants(side: Side) -> list[tuple[int, str, str]]:
    return [triple for triple in side.attributes if triple[1] not in (INSTANCE, ROOT)]


def _shown(role: str) -> str:
    return role.replace(":arg", ":ARG")


def _recall_by_word(
    difference: Difference, gold: Record, tokens: Sequence[str], known: set[str]
) -> Iterator[tuple[str, bool]]:
    amr = from_tree(gold.tree())
    spans = align_by_rules(tokens, amr)
    concept_spans = [span for node, span in zip(amr.nodes, spans, strict=True) if not node.constant]
    absent = _concepts(difference.gold) - _concepts(difference.predicted)
    unmatched = {node for node, role, _ in difference.gold.attributes if role == INSTANCE}
    for node, span in enumerate(concept_spans):
        concept = difference.gold.triples.concept(node)
        missed = node in unmatched and absent[concept] > 0
        absent[concept] -= missed
        if span is None:
            yield "no word found", not missed
        else:
            seen = all(token.lower() in known for token in tokens[slice(*span)])
            yield "seen" if seen else "unseen", not missed


def _tokens(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in tokenize(sentence)]


def _smatch(differences: list[Difference]) -> float | None:
    size = sum(difference.size for difference in differences)
    return 1 - sum(difference.unmatched for difference in differences) / size if size else None
