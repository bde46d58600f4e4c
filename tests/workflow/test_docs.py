"""The examples of the README and the docs, a page at a time, in a copy of the tiny matrix."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from amrpipe.config.workflow import load_config

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

OUR_COMMAND = re.compile(r"(?:^|\| )(?:\.venv/bin/)?(amrpipe run|snakemake|amrpipe) ")
INPUT_FILE = re.compile(r"""(?<!-o )(?<!> )(?<![^\s'"])\w[\w.-]*\.(amr|txt|jsonl)\b""")


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def command_lines(page):
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", " ").splitlines():
            yield re.sub(r"\s+# .*", "", line)


def affordable(line):
    """The line as it can be run here: on no other machine, and training nothing large."""
    line = line.replace(".venv/bin/", "")
    if "amrpipe fetch" in line or re.search(r"(?<!sqlite)://", line):
        return f"{line} --help"  # which still refuses an unknown option
    if OUR_COMMAND.search(line)[1] == "amrpipe":
        return line
    line = re.sub(r"^snakemake", "amrpipe run", line).replace(" --sdm conda", "")
    if set(re.findall(r"results/(\w+)", line)) == {"demo"} and "slurm" not in line:
        return re.sub(r"epochs=\d+", "epochs=2", line)  # as the matrix was trained
    return f"{line} --dry-run"


def supply_inputs(project, example):
    graphs = (project / "dev.amr").read_text(encoding="utf-8")
    sentence = "The boy must not go."
    contents = {"amr": graphs, "txt": sentence, "jsonl": json.dumps({"sentence": sentence})}
    for match in INPUT_FILE.finditer(example):
        if not (project / match[0]).exists():
            (project / match[0]).write_text(contents[match[1]] + "\n", encoding="utf-8")


@each_page
def test_examples_run(page, trained, ldc_release):
    trained.amrpipe("init")
    (trained / "results/lpp").symlink_to("demo")
    for name in ("r1", "r2", "r3"):
        ldc_release(trained / "data", name)
    for block in blocks(page, "yaml"):
        if named := re.match(r"# (\S+\.yaml)\n", block):
            (trained / named[1]).write_text(block, encoding="utf-8")
            supply_inputs(trained, block)

    lines = [affordable(line) for line in command_lines(page) if OUR_COMMAND.search(line)]
    commands = [["bash", "-o", "pipefail", "-c", line] for line in lines]
    if python := "\n".join(blocks(page, "python")):
        commands.append([sys.executable, "-c", python])
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command in commands:
        supply_inputs(trained, command[-1])
        done = subprocess.run(
            command,
            cwd=trained.folder,
            env={**trained.environment, "PATH": path},
            input="",
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@each_page
def test_configs_are_valid(page, tmp_path):
    for block in blocks(page, "yaml"):
        (tmp_path / "example.yaml").write_text(block, encoding="utf-8")
        load_config([tmp_path / "example.yaml"])


@each_page
def test_links_and_make_targets_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link
    for line in command_lines(page):
        if line.startswith("make "):
            subprocess.run([*shlex.split(line), "-n"], cwd=ROOT, check=True, capture_output=True)
