import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import pytest
import torch
from safetensors.torch import load_file

from amrpipe.config.machine import usable_cores
from amrpipe.config.settings import Settings
from amrpipe.config.workflow import load_config
from amrpipe.errors import TrainingError
from amrpipe.inference.folder import load_model
from amrpipe.training import train as training
from amrpipe.training.learner import Learner
from amrpipe.training.metrics_log import read_log
from amrpipe.training.train import train
from tests.fixtures.graphs import records
from tests.fixtures.tiny import TinyCorpus, demo_records, tiny_settings

SETTINGS = tiny_settings(epochs=3, learning_rate=0.05)


def files(job):
    return {path.name: path.read_bytes() for path in job.model.iterdir()}


def epochs(job):
    return [row | {"seconds": 0} for row in read_log(job.metrics).epochs]


def interrupt(job, in_epoch):
    epoch = Learner.epoch

    def stopping(self, examples, batches, number, n_batches):
        losses = epoch(self, examples, batches, number, n_batches)
        if number == in_epoch:
            raise KeyboardInterrupt
        return losses

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Learner, "epoch", stopping)
        train(job)


def score_dev(monkeypatch, scores):
    """Dictate the dev scores. Returns the weights that each one was given for."""
    scores, seen = iter(scores), []

    def evaluate(predictor, *_):
        seen.append({k: v.clone() for k, v in predictor.model.ensemble.state_dict().items()})
        return {"smatch": next(scores)}

    monkeypatch.setattr(training, "_evaluate", evaluate)
    return seen


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return TinyCorpus.from_demo(tmp_path_factory.mktemp("train"), train=12, dev=4)


@pytest.fixture(scope="module")
def unbroken(corpus, tmp_path_factory):
    job = corpus.job(tmp_path_factory.mktemp("unbroken"), SETTINGS)
    train(job)
    return job


@pytest.fixture
def job(corpus, tmp_path):
    return corpus.job(tmp_path, SETTINGS)


@pytest.fixture
def trained_epochs(monkeypatch):
    numbers, epoch = [], Learner.epoch

    def counted(self, examples, batches, number, n_batches):
        numbers.append(number)
        return epoch(self, examples, batches, number, n_batches)

    monkeypatch.setattr(Learner, "epoch", counted)
    return numbers


def test_training_learns(tiny_training):
    first, *_, last = epochs(tiny_training)
    assert set(last["losses"]) == {"concept", "kl", "overlap", "relation", "root"}
    for term in ("concept", "relation", "root"):
        assert last["losses"][term] < first["losses"][term] / 2
    assert last["dev"]["smatch"] > 0.4
    assert not tiny_training.checkpoints.exists()


def test_the_command_gives_the_same_bytes_and_imports_no_tracker_or_workflow(corpus, unbroken):
    command = [sys.executable, "-X", "importtime", "-m", "amrpipe", "train", "tiny"]
    command += ["--settings", SETTINGS.model_dump_json(), "--tracking-uri=off", "--device=cpu"]
    done = subprocess.run(command, cwd=corpus.root, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "torch" in loaded
    assert not loaded & {"snakemake", "stanza", "mlflow"}
    written = replace(unbroken, model=corpus.root / "results/tiny/full/seed-1/model")
    assert files(written) == files(unbroken)


def test_a_killed_training_resumes_to_the_same_weights(job, unbroken, trained_epochs):
    interrupt(job, in_epoch=2)
    assert not job.model.exists()
    interrupt(job, in_epoch=3)
    train(job)
    assert trained_epochs == [1, 2, 2, 3, 3]
    assert epochs(job) == epochs(unbroken)
    assert files(job) == files(unbroken)


@pytest.mark.parametrize("change", ["setting", "seed", "input"])
def test_a_changed_training_never_resumes(job, unbroken, tmp_path, trained_epochs, change):
    interrupt(job, in_epoch=2)
    if change == "input":
        splits = {"train": demo_records("train", 12), "dev": demo_records("dev", 3)}
        job = TinyCorpus(tmp_path / "other", **splits).job(tmp_path, SETTINGS)
    elif change == "seed":
        job = replace(job, seed=2)
    else:
        job = replace(job, settings=SETTINGS.model_copy(update={"overlap_weight": 9.0}))
    interrupt(job, in_epoch=2)
    assert trained_epochs == [1, 2, 1, 2]
    assert epochs(job)[0] != epochs(unbroken)[0]


def test_a_damaged_checkpoint_is_named(job):
    job.checkpoints.mkdir()
    (job.checkpoints / "last.safetensors").write_bytes(b"half a file")
    with pytest.raises(TrainingError, match=r"last\.safetensors is damaged"):
        train(job)


def test_a_loss_that_is_not_finite_is_named_and_the_checkpoint_kept(job, monkeypatch):
    interrupt(job, in_epoch=2)
    checkpoint = (job.checkpoints / "last.safetensors").read_bytes()
    monkeypatch.setattr("amrpipe.model.losses.overlap", lambda scores, _: scores.sum() * torch.nan)
    with pytest.raises(TrainingError, match=r"step 1 of epoch 2, in the term overlap\..*epoch 1"):
        train(job)
    assert (job.checkpoints / "last.safetensors").read_bytes() == checkpoint
    assert not job.model.exists()


def test_weights_spoilt_by_the_last_step_never_reach_the_checkpoint(corpus, tmp_path, monkeypatch):
    job = corpus.job(tmp_path, tiny_settings(batch_size=100))  # one step an epoch
    interrupt(job, in_epoch=2)
    # Zero, with an infinite slope.
    monkeypatch.setattr("amrpipe.model.losses.overlap", lambda scores, _: (scores.sum() * 0).sqrt())
    with pytest.raises(TrainingError, match="not finite"):
        train(job)
    kept = load_file(job.checkpoints / "last.safetensors")
    assert all(tensor.isfinite().all() for tensor in kept.values())


def test_the_best_epoch_is_kept_and_patience_ends_training(corpus, tmp_path, monkeypatch):
    seen = score_dev(monkeypatch, [0.1, 0.3, 0.2, 0.3, 0.9])
    job = corpus.job(tmp_path, tiny_settings(epochs=9, patience=2))
    interrupt(job, in_epoch=4)
    train(job)
    assert len(seen) == 4
    torch.testing.assert_close(load_model(job.model).ensemble.state_dict(), seen[1], rtol=0, atol=0)


def test_threads_are_capped_at_the_cores(job, monkeypatch):
    before = torch.get_num_threads()
    monkeypatch.setattr(training, "load_data", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        train(replace(job, threads=10_000))
    capped = torch.get_num_threads()
    torch.set_num_threads(before)
    assert capped == usable_cores()


def test_sentences_without_words_are_left_out(tmp_path, caplog):
    odd = records(("<b>", "(a / amr-empty)"), ("go " * 600, "(g / go-02)"))
    corpus = TinyCorpus(tmp_path, train=odd + demo_records("train", 2), dev=odd)
    assert corpus.train(tmp_path, tiny_settings(epochs=1)).is_dir()
    assert "2 training graphs are left out" in caplog.text


@pytest.fixture(scope="module")
def first_stage(corpus, tmp_path_factory):
    job = corpus.job(tmp_path_factory.mktemp("first"), SETTINGS, concepts_only=True)
    train(job)
    return job


def test_the_first_stage_learns_no_relations_and_is_selected_on_concepts(first_stage):
    row = epochs(first_stage)[-1]
    assert (set(row["losses"]), set(row["dev"])) == ({"concept", "kl", "overlap"}, {"concepts"})
    assert (
        not load_model(first_stage.model).ensemble.networks[0].relations.biaffine.pair.weight.any()
    )


@pytest.mark.parametrize(
    ("schedule", "moved", "terms"),
    [
        ("two-stage", {"relations"}, set()),
        ("two-stage-tune-align", {"relations", "aligner"}, {"concept", "kl", "overlap"}),
    ],
)
def test_a_second_stage_moves_only_its_weights(job, first_stage, schedule, moved, terms):
    settings = SETTINGS.model_copy(update={"schedule": schedule, "epochs": 1})
    job = replace(job, settings=settings, first_stage=first_stage.model)
    train(job)
    before, after = (load_model(j.model).ensemble.networks[0] for j in (first_stage, job))
    pairs = zip(before.named_parameters(), after.parameters(), strict=True)
    assert {name.split(".")[0] for (name, old), new in pairs if not old.equal(new)} == moved
    assert set(epochs(job)[0]["losses"]) == {"relation", "root", *terms}


@pytest.mark.parametrize(
    ("variant", "change"),
    [
        ("pre-align", {"alignment": "fixed"}),
        ("two-stage", {"schedule": "two-stage"}),
        ("two-stage-tune-align", {"schedule": "two-stage-tune-align"}),
        ("no-sinkhorn", {"sinkhorn": False}),
        ("no-sinkhorn-reg", {"overlap_weight": 0}),
        ("no-soft-loss", {"soft_loss": False}),
        ("one-pass", {"relation_passes": "one"}),
    ],
)
def test_each_ablation_changes_its_one_setting(variant, change):
    full, ablated = (load_config().settings("r2", name) for name in ("full", variant))
    assert ablated == Settings(**full.model_dump() | change) != full
