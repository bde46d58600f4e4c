"""What the workflow does before any training: checks, plans, `init` and `fetch`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from amrpipe.config.home import workflow_folder
from amrpipe.config.machine import usable_cores

HOME = workflow_folder()


def test_without_the_ldc_data_nothing_is_started(project):
    output = project.run(
        "results/lpp/full/scores.json", "results/r2/full/scores.json", succeeds=False
    )
    assert all(part in output for part in ("LDC2017T10", str(project / "data"), "lpp works now"))
    assert "Traceback" not in output
    assert not (project / "results").exists()
    assert not (project / "data").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["results/lp/ablations.md"], "Did you mean lpp?"),
        (["results/demo/ful/scores.json"], "Did you mean full?"),
        (["--config", "seed=2"], "Did you mean seeds?"),
    ],
)
def test_a_slip_is_refused_without_a_traceback(project, arguments, message):
    output = project.run(*arguments, succeeds=False)
    assert message in output
    assert "Traceback" not in output
    assert "line " not in output


def test_braces_in_a_files_name_are_refused_by_name(project):
    (project / "train.amr").rename(project / "{graphs}.amr")
    project.configure(corpora={"demo": {"train": "{graphs}.amr"}})
    assert "braces in {graphs}.amr" in project.run(succeeds=False)


def test_a_broken_corpus_stops_the_run_before_any_download(project):
    (project / "dev.amr").write_text("# ::snt Go.\n(g / go-02\n")
    output = project.run("--cores", 64, "--config", "vectors=not/there", succeeds=False)
    assert project.jobs(output) == {"ingest": 1}
    assert "dev.amr" in (project / "results/demo/logs/ingest.log").read_text()
    assert "Traceback" not in output
    assert f"Provided cores: {min(64, usable_cores())}" in output


def test_the_papers_runs_are_planned(project, ldc_release):
    for name in ("r1", "r2"):
        ldc_release(project / "data", name)
    project.configure(seeds=None)
    targets = ["results/r1/ablations.md", "results/r2/ablations.md"]
    once = ["ingest", "annotate", "recategorize", "lexicon", "encode", "prealign", "ablations"]
    once += ["download_lists", "download_stanza", "download_vectors"]
    for_each_corpus = {
        **dict.fromkeys(once, 1),
        **dict.fromkeys(["train", "decode", "score"], 8 + 7 * 2),
        "train_first_stage": 2,
        "average_seeds": 8,
    }
    plan = project.plan(*targets, "--configfile", HOME / "config/paper.yaml")
    assert plan == {rule: 2 * count for rule, count in for_each_corpus.items()}


def test_the_documented_entry_leaves_massive_out_of_open(project):
    page = (HOME / "docs/corpora.md").read_text(encoding="utf-8")
    entry = re.search(r"non-commercial.*?```yaml\n(.*?)```", page, re.DOTALL)[1]
    (project / "entry.yaml").write_text(entry, encoding="utf-8")
    arguments = ["results/open/full/scores.json", "--dry-run", "--printshellcmds"]

    assert "massive_amr.txt" in project.run(*arguments)
    output = project.run(*arguments, "--configfile", "entry.yaml")
    assert "download-files amr-bank-struct-v3.0.txt amr_dialogue_corpus.penman\n" in output
    assert "massive_amr.txt" not in output
    assert project.jobs(output)["train"] == 1


def test_only_training_encoding_and_decoding_ask_slurm_for_a_gpu(project):
    profile = HOME / "config/profiles/slurm"
    output = project.run("results/lpp/report.html", "--dry-run", "--profile", profile)
    jobs = re.split(r"(?m)^(?=rule )", output)
    with_gpu = project.jobs("\n".join(job for job in jobs if "gpu=1" in job))
    assert set(with_gpu) == {"encode", "train", "train_first_stage", "decode"}


def test_plain_snakemake_finds_its_python_without_an_activated_environment(project):
    snakemake = Path(sys.executable).with_name("snakemake")
    command = [snakemake, "-s", HOME / "Snakefile", "-c1", "results/demo/data/dev.gold.amr"]
    subprocess.run(command, cwd=project.folder, env={"PATH": os.defpath}, check=True)
    assert (project / "results/demo/data/dev.gold.amr").read_text().count("::snt") == 4


def test_init_copies_the_config_and_overwrites_nothing(project):
    mine = (project / "config/config.yaml").read_bytes()
    output = project.amrpipe("init").stdout
    assert "kept  config/config.yaml" in output
    assert (project / "config/config.yaml").read_bytes() == mine
    for name in ("paper.yaml", "profiles/local/config.yaml", "profiles/slurm/config.yaml"):
        assert (project / "config" / name).read_bytes() == (HOME / "config" / name).read_bytes()


def test_fetch_takes_a_corpus_or_a_model(project):
    assert "on this machine" in project.amrpipe("fetch", "demo").stdout
    assert "either" in project.amrpipe("fetch", succeeds=False).stderr
    assert "LDC2017T10" in project.amrpipe("fetch", "r2", succeeds=False).stderr
    assert "Did you mean lpp?" in project.amrpipe("fetch", "llp", succeeds=False).stderr


def test_fetch_checks_the_public_files_that_are_there(project, shared):
    project.amrpipe("fetch", "lpp", "--config", f"data_dir={shared}/data", "--config=vectors=none")


def test_train_says_how_to_prepare_its_data(project):
    assert "--omit-from train" in project.amrpipe("train", "demo", succeeds=False).stderr
