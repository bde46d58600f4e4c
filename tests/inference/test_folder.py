import json
import shutil

import pytest

import amrpipe
from amrpipe.annotate.lite import LiteTagger
from amrpipe.errors import ModelError, ResourceError
from tests.fixtures.tiny import TinyCorpus, tiny_settings

SENTENCES = ["The boy must not go.", "Anna sees two dogs."]
FILES = ["lexicon.json", "model.json", "weights.safetensors"]


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "my model")


def edit_card(folder, change):
    card = json.loads((folder / "model.json").read_bytes())
    change(card)
    (folder / "model.json").write_text(json.dumps(card))


def test_a_model_holds_no_pickle_and_no_path_of_its_training(tiny_training):
    assert sorted(path.name for path in tiny_training.model.iterdir()) == FILES
    root = str(tiny_training.corpus.parents[3]).encode()
    assert not [name for name in FILES if root in (tiny_training.model / name).read_bytes()]


@pytest.mark.usefixtures("own_cache")
def test_a_model_travels_and_knows_its_vectors(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("the 1 0\nboy 0 1\n")
    corpus = TinyCorpus.from_demo(tmp_path / "work", train=12, dev=2)
    trained = corpus.train(corpus.root, tiny_settings(vectors=str(vectors), learning_rate=0.1))
    expected = amrpipe.load(trained).parse(SENTENCES)
    model = shutil.copytree(trained, tmp_path / "elsewhere")
    shutil.rmtree(corpus.root)
    assert amrpipe.load(model).parse(SENTENCES) == expected

    moved = vectors.rename(tmp_path / "moved.txt")
    with pytest.raises(ResourceError, match=r"vectors\.txt are missing.*--vectors"):
        amrpipe.load(model)
    assert amrpipe.load(model, vectors=moved).parse(SENTENCES) == expected
    moved.write_text("the 1 0\nboy 0 2\n")
    with pytest.raises(ResourceError, match="have changed since training"):
        amrpipe.load(model, vectors=moved)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"is damaged: {name}"):
        amrpipe.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"is incomplete: {name} is missing"):
        amrpipe.load(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda card: card.update(version=99, settings=None), "newer format version 99"),
        (lambda card: card.update(version="one"), "is damaged"),
        (lambda card: card["sizes"].update(roles=2), "does not describe the weights"),
        (lambda card: card["sizes"].pop("roles"), "does not describe the weights"),
    ],
)
def test_a_card_that_does_not_fit_is_refused(folder, change, message):
    edit_card(folder, change)
    with pytest.raises(ModelError, match=message):
        amrpipe.load(folder)


def test_a_wrong_folder_gets_directions(tiny_model):
    with pytest.raises(ModelError, match=r"is not a model, but .*model is"):
        amrpipe.load(tiny_model.parent)
    with pytest.raises(ModelError, match="is not a folder"):
        amrpipe.load(tiny_model / "model.json")


def test_a_changed_annotator_names_its_cure(folder, monkeypatch):
    monkeypatch.setattr(LiteTagger, "revision", "other")
    with pytest.raises(ResourceError, match=r"lite has changed.*fetch --model '.*my model'"):
        amrpipe.load(folder)


def test_a_missing_annotator_names_its_cure(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "empty"))
    edit_card(folder, lambda card: card["settings"].update(annotator="stanza"))
    with pytest.raises(ResourceError, match=r"Stanza.*fetch --model '.*my model'"):
        amrpipe.load(folder)


def test_a_missing_encoder_names_its_cure(folder):
    source = {"kind": "hub", "name": "nobody/nothing", "revision": "0" * 40}
    edit_card(folder, lambda card: card.update(vectors=source))
    with pytest.raises(ResourceError, match=r"nobody/nothing.*fetch --model '.*my model'"):
        amrpipe.load(folder)
