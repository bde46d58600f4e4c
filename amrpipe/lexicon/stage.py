"""The lexicon stage. It reads the training split and ISI's lists, never dev or test."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from amrpipe.amr.graph import Amr, split_sense, unquote
from amrpipe.annotate.sentence import Word
from amrpipe.annotate.stage import read_sentences
from amrpipe.config.settings import Settings
from amrpipe.corpus.splits import read_graphs
from amrpipe.corpus.tables import GRAPHS, read_table
from amrpipe.files import whole_folder
from amrpipe.lexicon.copies import CopyTable, copy_candidates, learn_copies
from amrpipe.lexicon.lexicon import Lexicon
from amrpipe.lexicon.roles import store
from amrpipe.recategorize.nodes import KINDS, Packed, part_of
from amrpipe.recategorize.packer import Packer
from amrpipe.recategorize.stage import read_groups
from amrpipe.resources.lists import WordLists, load_lists


def build_lexicon(
    corpus: Path,
    annotated: Path,
    packed: Path,
    lists: Path | None,
    output: Path,
    settings: Settings,
) -> None:
    graphs = read_graphs(corpus, "train")
    words = [sentence.words for sentence in read_sentences(annotated, "train")]
    nodes = [[group.packed for group in groups] for groups in read_groups(packed, "train")]
    origins = [row["corpus"] for row in read_table(corpus / "train.parquet", GRAPHS)]
    packer = Packer.model_validate_json((packed / "packer.json").read_bytes())
    annotator = json.loads((annotated / "annotator.json").read_bytes())
    word_lists, threshold = load_lists(lists), settings.threshold(len(graphs))
    # Where corpora follow different conventions, the first one's decide.
    leading = [g for g, origin in zip(graphs, origins, strict=True) if origin == origins[0]]
    leading = leading if settings.corpus_marker else graphs

    senses = _senses(leading, graphs, word_lists)
    copies = learn_copies(zip(words, nodes, strict=True), packer.listed, senses)
    all_words = [word for sentence in words for word in sentence]
    all_nodes = [node for sentence in nodes for node in sentence]
    stems = (part_of(node).stem.lower() for graph in graphs for node in graph.nodes)
    labels = _frequent(_not_copied(words, nodes, copies, senses, packer), threshold)
    auxes = _frequent((node.aux for node in all_nodes if node.aux), 1)
    roles = [store(edge).role for graph in graphs for edge in graph.edges if edge.role != ":wiki"]
    kinds_of = _grouped((node.label, node.kind) for node in all_nodes)
    categories_of = _grouped((node.aux, node.category) for node in all_nodes)
    wiki, default_wiki = _wiki_links(leading)
    lexicon = Lexicon(
        corpora=list(dict.fromkeys(origins)),
        annotator_revision=annotator["revision"],
        phrases=annotator["phrases"],
        packer=packer,
        copies=copies,
        senses=senses,
        has_frame_list=bool(word_lists.frames),
        wiki=wiki,
        default_wiki=default_wiki,
        lemmas=["", *_frequent([*(word.lemma for word in all_words), *stems], 3)],
        pos_tags=["", *_frequent((word.pos for word in all_words), 2)],
        ner_tags=["", *_frequent((word.ner for word in all_words), 2)],
        categories=["", *sorted({*KINDS, *(node.category for node in all_nodes)})],
        labels=["", "", *labels],
        label_kinds=[[], [], *(kinds_of[label] for label in labels)],
        auxes=["", *auxes],
        aux_categories=[categories_of[aux] for aux in ("", *auxes)],
        # The decoder joins a graph's pieces even if training had no edge of either direction.
        roles=["", *sorted({":ARG1", ":mod~reversed", *_frequent(roles, threshold)})],
    )
    with whole_folder(output) as draft:
        (draft / "lexicon.json").write_text(lexicon.model_dump_json(), encoding="utf-8")


def _frequent(entries: Iterable[str], min_count: int) -> list[str]:
    return sorted(
        entry for entry, count in Counter(entries).items() if entry and count >= min_count
    )


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The values of each key, the commonest first."""
    values = defaultdict(list)
    for (key, value), _ in Counter(pairs).most_common():
        values[key].append(value)
    return values


def _not_copied(
    words: list[list[Word]],
    nodes: list[list[Packed]],
    copies: CopyTable,
    senses: dict[str, list[str]],
    packer: Packer,
) -> Iterable[str]:
    for sentence, graph in zip(words, nodes, strict=True):
        offered = {
            (kind, label.lower())
            for word in sentence
            for kind, label in zip(
                KINDS, copy_candidates(word, copies, senses, packer.listed), strict=True
            )
        }
        yield from (node.label for node in graph if (node.kind, node.label.lower()) not in offered)


def _senses(leading: list[Amr], graphs: list[Amr], lists: WordLists) -> dict[str, list[str]]:
    senses: dict[str, list[str]] = {}
    sources = [
        [node.label for graph in source for node in graph.nodes if not node.constant]
        for source in (leading, graphs)
    ]
    for frames in (*sources, sorted(lists.frames)):
        for stem, found in _grouped(pair for pair in map(split_sense, frames) if pair[1]).items():
            senses[stem] = list(dict.fromkeys(senses.get(stem, []) + found))
    return senses


def _wiki_links(graphs: list[Amr]) -> tuple[dict[str, str], str]:
    """Each name's commonest link; other names get `-` only if most names have a link."""
    named = []
    for graph in graphs:
        label = [node.label for node in graph.nodes]
        links = {e.source: label[e.target] for e in graph.edges if e.role == ":wiki"}
        for entity, role, name in graph.edges:
            if role == ":name":
                operands = [e for e in graph.edges if e.source == name and e.role[:3] == ":op"]
                operands.sort(key=lambda edge: (len(edge.role), edge.role))
                tokens = [unquote(label[e.target]).lower() for e in operands]
                named.append((tokens, links.get(entity, "")))
    prefixes = _grouped((" ".join(t[:n]), link) for t, link in named for n in range(1, len(t)))
    whole = _grouped((" ".join(tokens), link) for tokens, link in named)
    wiki = {name: links[0] for name, links in (prefixes | whole).items()}
    return wiki, "-" if 2 * sum(bool(link) for _, link in named) > len(named) else ""
