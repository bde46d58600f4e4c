"""The real workflow on a look-alike of an LDC archive, and on a user's own files."""

import json
import random

import yaml

SENTENCE_WORDS = ["The", "cat", "dog", "girl", "boy", "will", "sleep", "swim", "sing", "laugh", "."]


def test_r2_runs_from_an_archive_with_the_releases_own_alignments(project, ldc_release):
    ldc_release(project / "data", "r2")
    targets = ["results/r2/full/scores.json", "results/r2/pre-align/seed-1/model"]
    keys = ["annotator=lite", "vectors=none", "tracking_uri=off"]
    output = project.run(*targets, "--config", *keys, "corpora={r2: {alignments: [ldc]}}")

    assert project.jobs(output)["ldc_alignments"] == 1
    assert "published one has 36,521" in output
    scores = json.loads((project / "results/r2/full/seed-1/scores.json").read_text())
    assert scores["corpus"] == "r2"
    assert scores["test"]["smatch"]["gold"] == 2 * 4
    assert not (project / "results/mlflow.db").exists()


def test_stanza_and_a_glove_file_serve_a_corpus_without_a_test_split(project, stanza_models):
    project.environment["STANZA_RESOURCES_DIR"] = str(stanza_models)
    # A shell would act on these names if they were not quoted.
    glove, train = "-it's $(touch oops) vectors.txt", "-my; `touch oops` graphs.amr"
    numbers = random.Random(0)
    rows = [f"{word} {numbers.random():.3f} {numbers.random():.3f}\n" for word in SENTENCE_WORDS]
    (project / glove).write_text("".join(rows))
    (project / "train.amr").rename(project / train)
    tiny = yaml.safe_load((project / "config/config.yaml").read_text())["corpora"]["r2"]
    mine = {**tiny, "train": [train], "dev": "dev.amr", "annotator": "stanza", "vectors": glove}
    project.configure(corpora={"mine": mine}, tracking_uri="off")

    project.run("results/mine/full/scores.json")

    scores = json.loads((project / "results/mine/full/scores.json").read_text())
    assert scores["test"] is None
    assert 0 <= scores["dev"]["smatch"]["f1"] <= 1
    model = project / "results/mine/full/seed-1/model"
    described = "".join(path.read_text(encoding="utf-8") for path in model.glob("*.json"))
    assert '"stanza"' in described
    assert glove in described
    assert not (project / "oops").exists()

    (project / glove).write_text("".join(rows[1:]))
    rerun = project.plan("results/mine/full/scores.json")
    assert set(rerun) == {"encode", "train", "decode_without_test", "score", "average_seeds"}
