import re

import pytest

from amrpipe.config.home import workflow_folder
from amrpipe.config.settings import Settings
from amrpipe.config.workflow import (
    DEFAULT_STORE,
    MATRIX,
    check_config,
    load_config,
    parse_settings,
    store_of,
)
from amrpipe.errors import ConfigError

PAPER = workflow_folder() / "config/paper.yaml"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)


def test_later_wins():
    values = {
        "corpora": {"mine": {"epochs": 1, "dropout": 0.1, "patience": 1, "train": "a", "dev": "b"}},
        "variants": {"new": {"epochs": 2, "dropout": 0.2}},
        "epochs": 3,
    }
    settings = check_config(values).settings("mine", "new")
    assert settings == Settings(patience=1, dropout=0.2, epochs=3)


@pytest.mark.parametrize(
    ("corpus", "annotator", "vectors"),
    [
        *((name, "stanza", "glove") for name in ("r1", "r2", "r3")),
        *((name, "lite", "FacebookAI/roberta-base") for name in ("lpp", "bio", "open", "mine")),
        ("demo", "lite", "none"),
    ],
)
def test_corpora_have_their_annotator_and_vectors(corpus, annotator, vectors):
    config = load_config(pairs=["corpora={mine: {train: a.txt, dev: b.txt}}"])
    settings = config.settings(corpus, "full")
    assert (settings.annotator, settings.vectors) == (annotator, vectors)


@pytest.mark.parametrize("variant", MATRIX[1:])
def test_an_ablation_changes_one_setting_and_shares_all_prepared_data(variant):
    full, ablated = (load_config().settings("r2", name) for name in ("full", variant))
    assert len(set(full) - set(ablated)) == 1
    for stage in ("annotate", "pack", "lexicon", "vectors"):
        assert ablated.folder(stage) == full.folder(stage)


@pytest.mark.parametrize("corpus", ["r1", "r2", "r3"])
def test_the_ldc_corpora_take_no_size_from_the_defaults(corpus):
    settings = load_config().settings(corpus, "full")
    assert {name for name in Settings.model_fields if "_size" in name} <= settings.model_fields_set
    assert (settings.lemma_size, settings.relation_size, settings.batch_size) == (200, 256, 64)
    assert (settings.learning_rate, settings.rate_decay, settings.epochs) == (0.001, False, 30)


def test_the_paper_has_eight_seeds_of_the_full_model_and_two_of_the_others():
    config = load_config([PAPER])
    assert [config.settings("r2", variant).seeds for variant in MATRIX] == [8] + [2] * 7


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ("epoch=3", "Unknown key epoch. Did you mean epochs?"),
        ("Data_Dir=x", "Did you mean data_dir?"),
        ("dropout=0.1", "dropout belongs in a corpus or a variant"),
        ("epochs=0", "epochs: Input should be greater than or equal to 1 (found 0)"),
        ("seeds=[1, 2]", "seeds: Input should be a valid integer"),
        ("annotator=spacy", "annotator: Input should be 'lite' or 'stanza'"),
        ("device=gpu", "device: Input should be auto, cpu, cuda or cuda:N"),
        ("corpora={mine: {trian: a}}", "Unknown key corpora.mine.trian. Did you mean train?"),
        ("corpora={mine: {train: []}}", "corpora.mine.train: "),
        ("corpora={mine: {train: a.txt}}", "corpora.mine has no dev"),
        ("corpora={llp: {epochs: 3}}", "Did you mean lpp?"),
        ("corpora={lpp: {dropout: 2}}", "corpora.lpp.dropout: Input should be less than 1"),
        ("corpora={lpp: }", "corpora.lpp: Input should be a valid dictionary"),
        ("corpora={a/b: {}}", "'a/b' cannot name a folder"),
        ("variants={new: {sinkorn: no}}", "variants.new.sinkorn. Did you mean sinkhorn?"),
        ("variants={new: {train: a.txt}}", "Unknown key variants.new.train"),
        ("variants={data: {}}", "Rename the variant"),
        ("texts={'$(id)': a.txt}", "cannot name a folder"),
        ("epochs", "KEY=VALUE"),
        ("texts={a: ", "not valid YAML"),
    ],
)
def test_a_slip_is_refused_by_name(pair, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        load_config(pairs=[pair])


def test_an_unknown_corpus_or_variant_gets_the_nearest_name():
    with pytest.raises(ConfigError, match=r"Unknown corpus LPP\. Did you mean lpp\?"):
        load_config().settings("LPP", "full")
    with pytest.raises(ConfigError, match=r"Unknown variant prealign\. Did you mean pre-align\?"):
        load_config().settings("lpp", "prealign")


def test_a_file_as_windows_saves_it_is_merged_over_the_defaults(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes("\ufeffcorpora:\r\n  r2:\r\n    learning_rate: 1e-4\r\n".encode())
    config = load_config([path])
    assert config.settings("r2", "full").learning_rate == 0.0001
    assert config.settings("r2", "full").annotator == "stanza"
    assert config.settings("r1", "full") == load_config().settings("r1", "full")


def test_tracking_goes_to_the_default_store_unless_told_otherwise(monkeypatch):
    assert load_config().tracking() == DEFAULT_STORE
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///shared.db")
    assert load_config().tracking() == "sqlite:///shared.db"
    assert load_config(pairs=["tracking_uri=sqlite:///a.db"]).tracking() == "sqlite:///a.db"
    for word in ("off", "'off'", "none", "False"):
        assert store_of(load_config(pairs=[f"tracking_uri={word}"]).tracking()) is None


@pytest.mark.parametrize("text", ["epochs=3", "[1]", '{"epoch": 3}'])
def test_settings_on_a_command_line_are_checked_too(text):
    with pytest.raises(ConfigError, match="--settings"):
        parse_settings(text)
