import shutil
import zipfile

import numpy as np
import pytest
import torch

from amrpipe.errors import InputError, ResourceError
from amrpipe.features.stage import read_source, read_vectors
from amrpipe.features.vectors import VectorSource, find_vectors, open_vectors
from tests.fixtures.encoder import WORDS
from tests.fixtures.graphs import records
from tests.fixtures.tiny import TinyCorpus, tiny_settings

pytestmark = pytest.mark.usefixtures("own_cache")
GLOVE = "the 1 2\nThe 3 4\n. . . 5 6\ngive 1 0\nup 0 1\nthe 9 9\n"


def opened(path, layers=None, attention=False):
    return open_vectors(find_vectors(str(path), path.parent, layers, attention), "cpu")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.txt", GLOVE),
        ("v.txt", "\ufeff" + GLOVE.replace("\n", " \r\n\r\n")),
        ("v.vec", "6 2\n" + GLOVE),
        ("v.ZIP", GLOVE),
    ],
)
def test_glove_looks_up_case_first_and_averages_phrases(tmp_path, name, text):
    path = tmp_path / name
    if name.endswith("ZIP"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("v.txt", text)
    else:
        path.write_bytes(text.encode())
    vectors = opened(path).embed([["The", "THE"], [], ["give up", "yak"]]).words
    assert vectors.tolist() == [[3, 4], [1, 2], [0.5, 0.5], [0, 0]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("v.txt", b"a 1 2\nb 1 nan\n", "line 2"),
        ("v.txt", b"word\n", "line 1"),
        ("v.txt", b"\n", "holds no vectors"),
        ("v.txt", b"\xff 1 2\n", "not UTF-8"),
        ("v.zip", b"half a download", "not a zip archive"),
    ],
)
def test_a_bad_vector_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        opened(tmp_path / name)


def test_the_stage_caches_a_row_for_each_word(tmp_path):
    (tmp_path / "v.txt").write_text(GLOVE)
    text = records(("The yak", "(y / yak)"), ("Give up", "(g / give-up-07)"))
    job = TinyCorpus(tmp_path, train=text, dev=text).job(tmp_path, tiny_settings(vectors="v.txt"))
    assert read_vectors(job.vectors, "dev").words.tolist() == [[3, 4], [0, 0], [0.5, 0.5]]
    assert read_source(job.vectors).name == str(tmp_path / "v.txt")


@pytest.mark.parametrize(("layers", "averaged"), [(None, [2, 3]), (1, [1])])
@torch.no_grad()
def test_a_word_is_the_mean_of_its_pieces_in_the_upper_layers(encoder_folder, layers, averaged):
    from transformers import BertModel

    pieces = torch.tensor([[2, 4, 8, 9, 3]])  # [CLS] the dog ##s [SEP]
    output = BertModel.from_pretrained(encoder_folder)(pieces, output_hidden_states=True)
    states = torch.stack(output.hidden_states)[averaged].mean(0)[0]
    found = opened(encoder_folder, layers).embed([["the", "dogs"]]).words
    np.testing.assert_allclose(found, torch.stack([states[1], states[2:4].mean(0)]), atol=3e-3)


def test_long_sentences_are_read_in_windows_whatever_their_neighbours(encoder_folder):
    encoder = opened(encoder_folder)
    sentences = [WORDS, [], [*WORDS, "dogs"] * 12, ["[SEP]", "x" * 500]]
    together = encoder.embed(sentences).words
    assert together.shape == (79, 8)
    assert together.any(1).all()
    alone = np.concatenate([encoder.embed([sentence]).words for sentence in sentences])
    np.testing.assert_allclose(together, alone, atol=3e-3)
    first_window = encoder.embed([sentences[2][:12]]).words  # 14 pieces
    np.testing.assert_allclose(together[5:13], first_window[:8], atol=3e-3)


@torch.no_grad()
def test_a_word_gives_the_mean_attention_of_its_pieces_and_gets_their_sum(encoder_folder):
    from transformers import BertModel

    model = BertModel.from_pretrained(encoder_folder, attn_implementation="eager")
    output = model(torch.tensor([[2, 4, 8, 9, 3]]), output_attentions=True)
    weights, words = torch.cat(output.attentions, 1)[0], ([1], [2, 3])
    expected = [weights[:, i][:, :, j].sum(2).mean(1) for i in words for j in words]
    found = opened(encoder_folder, attention=True).embed([WORDS, [], ["the", "dogs"]]).attention
    np.testing.assert_allclose(found[25:], 255 * torch.stack(expected).sqrt(), atol=0.51)


def test_attention_reaches_as_far_as_a_window(encoder_folder):
    found = opened(encoder_folder, attention=True).embed([WORDS * 8]).attention
    seen = found.reshape(40, 40, 6).any(2)
    assert seen.diagonal().all()
    assert seen.diagonal(3).all()
    assert not np.triu(seen, 14).any()


def test_cached_attention_is_batched_as_padded_squares(encoder_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("amrpipe.features.stage._SENTENCES_AT_ONCE", 2)
    sentences = ["a dog", "the boy sees dogs", "the a boy"]
    text = records(*((sentence, "(d / dog)") for sentence in sentences))
    settings = tiny_settings(vectors=str(encoder_folder), attention=True)
    table, _ = TinyCorpus(tmp_path, train=text, dev=text).examples(settings)
    encoder, rows = opened(encoder_folder, attention=True), np.array([2, 0, 1])
    for row, found in zip(rows, table.sentences.words(rows).attention, strict=True):
        words, expected = sentences[row].split(), np.zeros((4, 4, 6))
        n = len(words)
        expected[:n, :n] = encoder.embed([words]).attention.reshape(n, n, 6)
        np.testing.assert_allclose(found, expected, atol=1)


def test_a_changed_or_broken_encoder_is_refused(encoder_folder, tmp_path):
    folder = shutil.copytree(encoder_folder, tmp_path / "encoder")
    source = find_vectors(str(folder), tmp_path, None)
    (folder / "model.safetensors").write_bytes(b"broken")
    with pytest.raises(ResourceError, match="have changed since training"):
        open_vectors(source, "cpu")
    with pytest.raises(ResourceError, match="cannot be loaded"):
        opened(folder)


def test_an_encoder_that_is_not_cached_names_its_cure():
    source = VectorSource(kind="hub", name="nobody/nothing", revision="0" * 40)
    with pytest.raises(ResourceError, match="Run `amrpipe fetch --model m`"):
        open_vectors(source, "cpu", cure="amrpipe fetch --model m")
