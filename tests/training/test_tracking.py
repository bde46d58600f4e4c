import base64
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
import requests
from mlflow import MlflowClient

from amrpipe import __version__
from amrpipe.errors import InputError, ResourceError
from amrpipe.training import tracking
from amrpipe.training.metrics_log import find_logs, read_log
from amrpipe.training.tracking import Tracker, import_run, log_scores, redact

SEED_DIR = Path("results/seed-1")
LOG = SEED_DIR / "metrics.jsonl"
ROWS = [
    {"epoch": n, "losses": {"kl": 1 / n}, "dev": {"smatch": n / 10}, "seconds": 2}
    for n in (1, 2, 3)
]
SCORES = {"version": 1, "convention": "smatch", "dev": {"smatch": {"f1": 0.5}}, "test": None}

TRAINING = """
import sys
from pathlib import Path
from amrpipe.training.tracking import Tracker
seed, uri = int(sys.argv[1]), sys.argv[2] or None
with Tracker(Path(f"{seed}/metrics.jsonl"), uri, corpus="c", variant="v", seed=seed, settings={},
             fingerprint="f", state_dir=Path(f"{seed}/state"), history=[]) as tracker:
    tracker.log_epoch({"epoch": 1})
print("mlflow" in sys.modules)
"""


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """Each test has a corpus, and so an experiment, of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path.name


@pytest.fixture
def tracker(corpus):
    def tracker(uri, **changes):
        arguments = {
            "corpus": corpus,
            "variant": "full",
            "seed": 1,
            "settings": {"epochs": 3, "rules": ("names",), "vectors": "none"},
            "fingerprint": "abc",
            "state_dir": Path("state"),
            "history": [],
        }
        return Tracker(LOG, uri, **arguments | changes)

    return tracker


@pytest.fixture
def train(tracker):
    def train(uri, rows=ROWS, **changes):
        with tracker(uri, **changes) as training:
            for row in rows:
                training.log_epoch(row)

    return train


@pytest.fixture(scope="module")
def store_file(tmp_path_factory):
    """A new store, made by three trainings at once."""
    folder = tmp_path_factory.mktemp("store")
    command = [sys.executable, "-c", TRAINING]
    jobs = [
        subprocess.Popen([*command, seed, "sqlite:///a b/mlflow.db"], cwd=folder) for seed in "123"
    ]
    assert [job.wait() for job in jobs] == [0, 0, 0]
    return folder / "a b/mlflow.db"


@pytest.fixture
def store(store_file):
    return f"sqlite:///{store_file}"


@pytest.fixture
def server(store):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store]
    command += ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            for attempt in count():
                assert process.poll() is None and attempt < 900, "the server did not start"
                with suppress(requests.RequestException):
                    if requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def runs(uri, corpus):
    client = MlflowClient(uri)
    return client.search_runs([client.get_experiment_by_name(corpus).experiment_id])


def curve(uri, run, key):
    points = MlflowClient(uri).get_metric_history(run.info.run_id, key)
    return sorted((point.step, point.value) for point in points)


def assert_trained(uri, corpus):
    (run,) = runs(uri, corpus)
    assert run.info.status == "FINISHED"
    assert run.data.params == {"epochs": "3", "rules": '["names"]', "vectors": "none"}
    assert run.data.tags.items() >= {"variant": "full", "seed": "1", "fingerprint": "abc"}.items()
    assert run.data.tags["code_version"].startswith(__version__)
    assert curve(uri, run, "losses/kl") == [(1, 1), (2, 1 / 2), (3, 1 / 3)]
    assert curve(uri, run, "dev/smatch") == [(1, 0.1), (2, 0.2), (3, 0.3)]
    return run


def write_results():
    (SEED_DIR / "scores.json").write_text(json.dumps(SCORES))
    (SEED_DIR / "dev.amr").write_text("(a / amr-empty)\n")


def assert_scored(uri, corpus):
    run = assert_trained(uri, corpus)
    assert curve(uri, run, "final/dev/smatch/f1") == [(0, 0.5)]
    assert run.data.tags["scores/convention"] == "smatch"
    artefacts = MlflowClient(uri).list_artifacts(run.info.run_id)
    assert {file.path for file in artefacts} == {"dev.amr", "metrics.jsonl", "scores.json"}
    return run


def test_the_log_holds_every_figure(train):
    train(None)
    start, *epochs, end = map(json.loads, LOG.read_text().splitlines())
    assert start.items() >= {"version": 1, "event": "start", "seed": 1}.items()
    assert epochs == [{"event": "epoch", **row} for row in ROWS]
    assert end == {"event": "end", "status": "FINISHED"}


def test_with_tracking_off_mlflow_is_not_imported():
    assert subprocess.check_output([sys.executable, "-c", TRAINING, "1", ""]).strip() == b"False"


def test_parallel_jobs_on_a_new_store_do_not_race(store):
    found = {(run.data.tags["seed"], run.info.status) for run in runs(store, "c")}
    assert found == {(seed, "FINISHED") for seed in "123"}


def test_scores_and_artefacts_join_the_trainings_run(train, store, store_file, corpus):
    train(store)
    write_results()
    log_scores(SEED_DIR, store)
    run = assert_scored(store, corpus)
    assert run.info.artifact_uri.startswith((store_file.parent / "mlruns").as_uri())
    assert os.environ["MLFLOW_DISABLE_TELEMETRY"] == "true"


def test_a_real_server_gets_it_all_and_no_password_shows(train, server, corpus, capfd, caplog):
    uri = server.replace("//", "//ada:hunter2@")
    train(uri)
    write_results()
    log_scores(SEED_DIR, uri)
    assert "hunter2" not in repr(assert_scored(server, corpus))
    assert "hunter2" not in "".join([*capfd.readouterr(), caplog.text])
    assert not any(b"hunter2" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("fault", "status"), [(ValueError, "FAILED"), (KeyboardInterrupt, "KILLED")]
)
def test_a_stopped_run_is_marked_and_then_continued(tracker, train, store, corpus, fault, status):
    with pytest.raises(fault), tracker(store) as training:
        training.log_epoch(ROWS[0])
        training.log_epoch(ROWS[1])  # logged, but its checkpoint is not saved
        raise fault
    assert [run.info.status for run in runs(store, corpus)] == [status]

    LOG.unlink()  # as Snakemake does with a failed job's outputs
    with tracker(store, history=ROWS[:1]) as training:
        assert [run.info.status for run in runs(store, corpus)] == ["RUNNING"]
        training.log_epoch(ROWS[1])
        training.log_epoch(ROWS[2])
    assert_trained(store, corpus)
    assert read_log(LOG).epochs == ROWS


def test_a_job_killed_in_its_first_epoch_leaves_no_second_run(tracker, train, store, corpus):
    tracker(store).__enter__()
    train(store)
    assert_trained(store, corpus)


def test_another_training_gets_another_run(tracker, train, store, corpus):
    tracker(store).__enter__()
    train(store, fingerprint="other data")
    train(store, fingerprint="other data")
    assert len(runs(store, corpus)) == 3


def test_a_store_that_comes_back_catches_up(tracker, store, corpus, monkeypatch):
    """And while it is down, a slow failure is not repeated at every epoch."""
    tries = []

    def fail(*_):
        tries.append(1)
        raise ResourceError("down")

    with monkeypatch.context() as patch:
        patch.setattr(tracking, "mirror", fail)
        patch.setattr(tracking, "_REST_PER_SECOND_LOST", 1e15)
        training = tracker(store).__enter__()
        for row in ROWS:
            training.log_epoch(row)
    training.__exit__(None, None, None)
    assert len(tries) == 1
    assert_trained(store, corpus)


def test_a_failing_server_is_not_retried_at_length_and_no_password_shows(train, web, caplog, capfd):
    web.status_otherwise = 503
    train(web.url.replace("//", "//ada:hunter2@"), rows=[])
    assert len(web.requests) == 4  # a try and a retry, at the start and at the end
    assert web.requests[0][1]["Authorization"].endswith(base64.b64encode(b"ada:hunter2").decode())
    assert caplog.text.count("Cannot log to MLflow at http://***@127.0.0.1") == 1
    assert "hunter2" not in "".join([*capfd.readouterr(), caplog.text])


@pytest.mark.parametrize("fault", ["refuses", "hangs", "damaged", "folder", "nonsense"])
def test_no_fault_of_the_store_ends_a_training(train, store, corpus, caplog, monkeypatch, fault):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    Path("damaged.db").write_text("not a database" * 100)
    Path("folder.db").mkdir()
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        uri = f"http://127.0.0.1:{dead.getsockname()[1]}"
        if fault == "hangs":
            dead.listen()
        elif fault != "refuses":
            uri = "nonsense://" if fault == "nonsense" else f"sqlite:///{fault}.db"
        train(uri)
        assert caplog.text.count("amrpipe import-runs") == 1
        write_results()
        log_scores(SEED_DIR, uri)

    assert import_run(SEED_DIR, store) == import_run(SEED_DIR, store)
    assert_scored(store, corpus)


@pytest.mark.parametrize(
    "uri",
    [
        "https://ada:secret@host/path",
        "https://secret@host",
        "https://ada:x/secret#@host",
        "https://ada:secret?secret@host",
        "mysql://host/db?password=secret@secret",
        "ada:secret@host:5000",
    ],
)
def test_redact_hides_credentials(uri):
    assert "secret" not in redact(uri)


def test_the_command_imports_each_log_under_a_folder(train, store, corpus):
    train(None)
    write_results()
    LOG.write_bytes(b"\xef\xbb\xbf" + LOG.read_bytes().replace(b"\n", b"\r\n\r\n"))
    command = [sys.executable, "-m", "amrpipe", "import-runs", "results", "--tracking-uri", store]
    printed = subprocess.check_output(command, text=True)
    assert printed == f"{assert_scored(store, corpus).info.run_id}\t{LOG}\n"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[:-10], "line 5: expected a JSON object"),
        (lambda text: text * 2, "line 6: expected an epoch"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version is 2.*Upgrade"),
        (lambda text: text.replace('"seed"', '"sead"'), "needs `seed`"),
        (lambda text: text.partition("\n")[2], "no format version"),
    ],
)
def test_a_bad_log_is_refused(train, change, message):
    train(None)
    LOG.write_text(change(LOG.read_text()))
    with pytest.raises(InputError, match=message):
        find_logs([Path("results")])


def test_a_folder_without_logs_is_refused():
    with pytest.raises(InputError, match="or a folder that holds one"):
        find_logs([Path()])
