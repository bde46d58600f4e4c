"""Projects in which the real workflow runs, on a tiny corpus with tiny models."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import yaml
from filelock import FileLock

import amrpipe
from amrpipe.config.settings import Settings

DEMO = Path(amrpipe.__file__).parent / "demo"
TINY = {
    **{name: 8 for name in Settings.model_fields if name.endswith("_size")},
    "epochs": 2,
    "word_lists": False,
}
LINES = ["The boy must not go.", "", "We went to the market.", "Anna sings.", "It rains."]


class Project:
    """A folder with a `config/config.yaml` of its own, as after `amrpipe init` and some editing."""

    def __init__(self, folder):
        self.folder = folder
        # Offline, so that a slip in a test cannot download anything.
        self.environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
        self.environment.pop("MLFLOW_TRACKING_URI", None)

    def __truediv__(self, path):
        return self.folder / path

    def create(self):
        (self / "config").mkdir(parents=True)
        for split, size in {"train": 24, "dev": 4, "test": 4}.items():
            records = (DEMO / f"{split}.amr").read_text(encoding="utf-8").split("\n\n")
            (self / f"{split}.amr").write_text("\n\n".join(records[1 : size + 1]), encoding="utf-8")
        (self / "my news.txt").write_text("\n".join(LINES))
        splits = {split: f"{split}.amr" for split in ("train", "dev", "test")}
        self.configure(
            corpora={"demo": {**TINY, **splits}, "r2": TINY},
            texts={"news": "my news.txt"},
            lines_per_shard=2,
        )
        return self

    def configure(self, **keys):
        (self / "config/config.yaml").write_text(yaml.safe_dump(keys))

    def amrpipe(self, *arguments, succeeds=True, stdin=""):
        done = subprocess.run(
            [sys.executable, "-m", "amrpipe", *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done

    def run(self, *arguments, succeeds=True):
        """What the workflow printed."""
        done = self.amrpipe("run", "--cores=2", *arguments, succeeds=succeeds)
        return done.stdout + done.stderr

    def plan(self, *arguments):
        """How many jobs of each rule would run."""
        return self.jobs(self.run(*arguments, "--dry-run"))

    @staticmethod
    def jobs(output):
        return Counter(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):$", output, re.MULTILINE))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project").create()


@pytest.fixture(scope="session")
def matrix(tmp_path_factory):
    """The whole matrix, run once for all of xdist's workers. Tests must not change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "matrix"
    project = Project(folder)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            # Loading MLflow is a third of a tiny job's time, so only `full` is tracked as it runs.
            output = project.create().run("results/demo/full/scores.json")
            tables = ["results/demo/ablations.md", "results/demo/report.html"]
            output += project.run(*tables, "--config", "tracking_uri=off")
            (project / "output.txt").write_text(output, encoding="utf-8")
    assert (project / "output.txt").exists(), "the matrix failed for an earlier test"
    return project


@pytest.fixture
def trained(matrix, tmp_path):
    """A copy of the finished matrix in another place, to change at will."""
    return Project(shutil.copytree(matrix.folder, tmp_path / "moved"))
