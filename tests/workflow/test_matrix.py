"""The real workflow from a corpus to the report, and what reruns afterwards."""

import json
import re
import shutil
import subprocess
import sys

import penman
import pytest

from amrpipe.config.workflow import MATRIX

FULL = "results/demo/full"
TABLES = ["results/demo/ablations.md", "results/demo/report.html"]
FROM_TRAINING = {"train": 1, "decode": 1, "score": 1, "average_seeds": 1}


def test_variants_share_the_prepared_data_and_the_first_stage(matrix):
    once = ["ingest", "annotate", "recategorize", "lexicon", "encode", "prealign"]
    once += ["train_first_stage", "ablations", "report"]
    assert matrix.jobs((matrix / "output.txt").read_text()) == {
        **dict.fromkeys(once, 1),
        **dict.fromkeys(FROM_TRAINING, len(MATRIX)),
    }


@pytest.mark.parametrize("variant", MATRIX)
def test_each_variant_is_scored_and_tabled(matrix, variant):
    scores = json.loads((matrix / f"results/demo/{variant}/scores.json").read_text())
    assert (scores["corpus"], scores["variant"], scores["seeds"]) == ("demo", variant, 1)
    for split in ("dev", "test"):
        assert 0 <= scores[split]["smatch_hill_climbed"]["f1"] <= scores[split]["smatch"]["f1"] <= 1
        assert len(penman.load(matrix / f"results/demo/{variant}/seed-1/{split}.amr")) == 4
    for table in ("ablations.md", "ablations.csv", "report.html"):
        assert variant in (matrix / "results/demo" / table).read_text(encoding="utf-8")


def test_each_variant_has_one_finished_run_whether_tracked_or_imported(trained):
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{trained / 'results/mlflow.db'}")

    def runs():
        found = client.search_runs([client.get_experiment_by_name("demo").experiment_id])
        return sorted(
            (run.data.tags["variant"], run.info.status, "final/test/smatch/f1" in run.data.metrics)
            for run in found
        )

    assert runs() == [("full", "FINISHED", True)]
    trained.amrpipe("import-runs", "results/demo")
    scored = [(variant, "FINISHED", True) for variant in MATRIX]
    assert runs() == sorted([*scored, ("first-stage", "FINISHED", False)])


def test_moving_the_project_or_changing_where_things_run_reruns_nothing(trained):
    keys = ["device=cpu", "tracking_uri=off", "data_dir=elsewhere", "variants={new: {epochs: 9}}"]
    keys += ["corpora={other: {train: dev.amr, dev: dev.amr}}"]
    assert trained.plan(*TABLES, "--set-threads", "train=2", "--config", *keys) == {}


@pytest.mark.parametrize(
    ("key", "prepared"),
    [
        ("seeds=2", []),
        ("epochs=3", []),
        ("corpora={demo: {rules: [names]}}", ["recategorize", "lexicon"]),
        ("vectors=my news.txt", ["encode"]),
    ],
)
def test_a_changed_setting_reruns_only_what_it_affects(trained, key, prepared):
    plan = trained.plan(f"{FULL}/scores.json", "--config", key)
    assert plan == {**dict.fromkeys(prepared, 1), **FROM_TRAINING}


def test_a_changed_corpus_reruns_everything(trained):
    (trained / "train.amr").write_text((trained / "dev.amr").read_text())
    prepared = ["ingest", "annotate", "recategorize", "lexicon", "encode"]
    assert trained.plan(f"{FULL}/scores.json") == {**dict.fromkeys(prepared, 1), **FROM_TRAINING}


def test_training_by_hand_gives_the_same_bytes_and_needs_no_workflow_library(trained, matrix):
    shutil.rmtree(trained / FULL)
    command = [sys.executable, "-X", "importtime", "-m", "amrpipe", "train", "demo"]
    done = subprocess.run(
        [*command, "--tracking-uri", "off"], cwd=trained.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert loaded & {"torch", "snakemake", "stanza", "mlflow"} == {"torch"}
    first, second = (
        {path.name: path.read_bytes() for path in (project / FULL).glob("seed-1/model/[!.]*")}
        for project in (matrix, trained)
    )
    assert first
    assert first == second


def test_raw_text_parses_as_the_decode_rule_does(matrix):
    decoded = penman.load(matrix / FULL / "seed-1/dev.amr")
    text = "".join(graph.metadata["snt"] + "\n" for graph in decoded)
    parsed = matrix.amrpipe("parse", "--model", f"{FULL}/seed-1/model", stdin=text).stdout
    assert [graph.triples for graph in penman.loads(parsed)] == [graph.triples for graph in decoded]


def test_after_a_failure_only_the_missing_shard_is_parsed(trained):
    target = f"{FULL}/parsed/news.amr"
    trained.run("results/demo/data/texts/news")
    shards = sorted((trained / "results/demo/data/texts/news").glob("*.txt"))
    intact = shards[1].read_bytes()
    shards[1].write_bytes(b"\xff")

    output = trained.run(target, "--keep-going", succeeds=False)
    assert len(re.findall(r"Finished jobid: \d+ \(Rule: parse_shard\)", output)) == 2
    assert not (trained / target).exists()

    shards[1].write_bytes(intact)
    assert trained.jobs(trained.run(target)) == {"parse_shard": 1, "join_shards": 1}
    whole = trained.amrpipe("parse", "--model", f"{FULL}/seed-1/model", "my news.txt").stdout
    assert (trained / target).read_text(encoding="utf-8") == whole
    assert trained.plan(target) == {}
