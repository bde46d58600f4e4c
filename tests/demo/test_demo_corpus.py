from importlib.resources import files

import penman
import pytest

SPLITS = ("train", "dev", "test")


def read_text(split):
    return (files("amrpipe") / "demo" / f"{split}.amr").read_text(encoding="utf-8")


def read_graphs(split):
    return penman.loads(read_text(split))


@pytest.mark.parametrize("split", SPLITS)
def test_every_record_reads_with_its_id_and_sentence(split):
    graphs = read_graphs(split)
    count = read_text(split).count("# ::id ")
    assert count > 0
    assert [graph.metadata["id"] for graph in graphs] == [
        f"demo.{split}.{number}" for number in range(1, count + 1)
    ]
    assert all(graph.metadata["snt"] for graph in graphs)


@pytest.mark.parametrize("split", SPLITS)
def test_graphs_are_connected(split):
    for graph in read_graphs(split):
        reached = {graph.top}
        for _ in graph.variables():
            for source, _role, target in graph.edges():
                if source in reached or target in reached:
                    reached |= {source, target}
        assert reached == graph.variables(), graph.metadata["id"]


@pytest.mark.parametrize("split", SPLITS)
def test_no_variable_is_defined_twice(split):
    for tree in penman.iterparse(read_text(split)):
        variables = [variable for variable, _ in tree.nodes()]
        assert len(variables) == len(set(variables)), tree.metadata["id"]


@pytest.mark.parametrize("split", SPLITS)
def test_files_say_that_they_are_model_labelled(split):
    assert "model-labelled" in read_text(split).splitlines()[0]


def test_no_sentence_occurs_twice_within_or_across_splits():
    sentences = [
        graph.metadata["snt"].casefold() for split in SPLITS for graph in read_graphs(split)
    ]
    assert len(sentences) == len(set(sentences))


def test_there_are_enough_graphs_to_train_on():
    assert len(read_graphs("train")) >= 400
