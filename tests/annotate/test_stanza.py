import hashlib
import json
import shutil
from functools import partial

import pytest
import stanza

from amrpipe.annotate import stanza as adapter
from amrpipe.annotate.stanza import StanzaTagger, fetch
from amrpipe.errors import ResourceError

FLIGHT = ["Mary", "Smith", "flew", "to", "Oslo", "."]
MICE = ["The", "mice", "slept", "."]


@pytest.fixture(scope="module")
def tagger(stanza_models):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANZA_RESOURCES_DIR", str(stanza_models))
        return StanzaTagger()


@pytest.fixture
def folder(tmp_path, monkeypatch, web):
    """An empty folder for models, with downloads sent to the test's own server."""
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "models"))
    download = partial(stanza.download, resources_url=web.url, model_url=web.url + "/{filename}")
    monkeypatch.setattr(stanza, "download", download)
    return tmp_path / "models"


def test_gives_lemmas_penn_tags_and_bare_entity_types(tagger):
    assert tagger.tag([FLIGHT]) == [
        [
            ("Mary", "NNP", "PERSON"),
            ("Smith", "NNP", "PERSON"),
            ("fly", "VBD", "O"),
            ("to", "IN", "O"),
            ("Oslo", "NNP", "GPE"),
            (".", ".", "O"),
        ]
    ]


def test_sentences_keep_their_places_across_batches(tagger, monkeypatch):
    monkeypatch.setattr(adapter, "_SENTENCES_PER_CALL", 2)
    sentences = [[], MICE, FLIGHT, [], ["Rome"], MICE, FLIGHT, []]
    assert tagger.tag(sentences) == [tagger.tag([tokens])[0] for tokens in sentences]
    assert tagger.tag([]) == []
    assert tagger.tag([[]]) == [[]]


def test_every_awkward_token_gets_one_set_of_tags(tagger):
    tokens = ["", " ", "_", "New York", "a|b=c", "\x85", "北京", "#", "x" * 5000, "<UNK>", "\n"]
    (tags,) = tagger.tag([tokens])
    assert [lemma for lemma, _, _ in tags] == tokens
    assert all(pos and entity in ("O", "PERSON", "GPE") for _, pos, entity in tags)


def test_revision_follows_the_models_and_not_their_place(tagger, stanza_models, folder):
    shutil.copytree(stanza_models, folder)
    assert StanzaTagger().revision == tagger.revision
    other = StanzaTagger()
    (folder / "en/ner/tiny.pt").write_bytes(b"another model")
    assert other.revision != tagger.revision


def _unlist_ner(folder):
    resources = json.loads((folder / "resources.json").read_text())
    del resources["en"]["ner"], resources["en"]["packages"]["default"]["ner"]
    (folder / "resources.json").write_text(json.dumps(resources))


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda folder: shutil.rmtree(folder / "en"),
        lambda folder: (folder / "en/pos/tiny.pt").unlink(),
        lambda folder: (folder / "en/ner/tiny.pt").write_text("<html>"),
        lambda folder: (folder / "resources.json").write_text("{"),
        _unlist_ner,
    ],
)
def test_missing_models_name_the_cure_and_are_not_downloaded(stanza_models, folder, web, damage):
    shutil.copytree(stanza_models, folder)
    damage(folder)
    with pytest.raises(ResourceError, match="amrpipe fetch"):
        StanzaTagger()
    assert not web.requests


def test_fetch_downloads_once(tagger, stanza_models, folder, web):
    resources = json.loads((stanza_models / "resources.json").read_text())
    for processor in ("tokenize", "pos", "lemma", "ner"):
        model = stanza_models / "en" / processor / "tiny.pt"
        content = web.pages[f"/{processor}/tiny.pt"] = (
            model.read_bytes() if model.exists() else b"-"
        )
        resources["en"][processor]["tiny"]["md5"] = hashlib.md5(content).hexdigest()
    web.pages[f"/resources_{stanza.__resources_version__}.json"] = json.dumps(resources).encode()

    fetch()
    assert StanzaTagger().tag([MICE]) == tagger.tag([MICE])
    web.requests.clear()
    fetch()
    assert not web.requests


def test_a_failed_fetch_offers_the_other_annotator(folder, web):
    with pytest.raises(ResourceError, match=r"Cannot download Stanza.*404.*annotator=lite"):
        fetch()
