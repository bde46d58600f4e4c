"""The package's layers, what it declares, and what its wheel carries."""

import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
LAYERS = [
    *("errors", "files", "config", "amr", "scoring", "resources", "corpus", "annotate"),
    *("recategorize", "lexicon", "prealign", "model", "features", "decode", "inference"),
    *("training", "report", "cli"),
]
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def nodes(layer):
    for path in [*ROOT.glob(f"amrpipe/{layer}.py"), *ROOT.glob(f"amrpipe/{layer}/**/*.py")]:
        yield from ast.walk(ast.parse(path.read_bytes()))


def imports(layer):
    """Dotted names, those inside functions included."""
    for node in nodes(layer):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "relative imports would slip past these tests"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def libraries(layer):
    return {name.split(".")[0] for name in imports(layer)} - sys.stdlib_module_names - {"amrpipe"}


def project_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_every_module_is_in_a_layer():
    package = ROOT / "amrpipe"
    found = {path.relative_to(package).parts[0] for path in package.rglob("[!_]*.py")}
    assert {name.removesuffix(".py") for name in found} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_up(layer):
    used = {name.split(".")[1] for name in imports(layer) if name.startswith("amrpipe.")}
    assert used <= {"__version__", *LAYERS[: LAYERS.index(layer) + 1]}


def test_the_light_layers_stay_light():
    assert libraries("amr") == {"penman"}
    assert not libraries("scoring") & {"torch", "pandas"}


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_only_the_commands_print_and_exit(layer):
    calls = {ast.unparse(node.func) for node in nodes(layer) if isinstance(node, ast.Call)}
    assert not calls & {"print", "exit", "sys.exit", "SystemExit"}


def test_the_declared_libraries_are_the_imported_ones():
    providers, declared = packages_distributions(), set(map(project_name, DEPENDENCIES))
    # These are run, loaded by name, or read as data.
    used = {"snakemake", "snakemake-executor-plugin-slurm", "smatch", "textblob"}
    for library in set().union(*map(libraries, LAYERS)):
        found = declared & set(map(project_name, providers[library]))
        assert found, library
        used |= found
    assert declared == used


def test_the_conda_environment_has_the_same_dependencies():
    listed = yaml.safe_load((ROOT / "envs/amrpipe.yaml").read_text())["dependencies"][-1]["pip"]
    wanted = [each for each in DEPENDENCIES if not each.startswith(("snakemake", "torch"))]
    assert sorted(listed) == sorted([*wanted, "torch==2.13.0"])


def test_the_wheel_carries_the_workflow_and_every_file_of_the_package(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    workflow = ["Snakefile", "rules/*", "envs/*", "config/**/*.yaml"]
    wanted = {
        *(f"amrpipe/workflow/{p.relative_to(ROOT)}" for glob in workflow for p in ROOT.glob(glob)),
        *(str(p.relative_to(ROOT)) for p in ROOT.glob("amrpipe/**/*.*") if p.suffix != ".pyc"),
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("amrpipe/")} == wanted
        archive.extractall(tmp_path / "site")

    def from_wheel(*arguments):
        command = [sys.executable, "-m", "amrpipe", *arguments]
        return subprocess.check_output(
            command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}, text=True
        )

    assert "wrote config/profiles/slurm/config.yaml" in from_wheel("init")
    assert "site/amrpipe/demo/train.amr" in from_wheel("run", "--dry-run")


@pytest.mark.parametrize("arguments", [["--help"], ["train", "--help"], ["parse", "--help"]])
def test_help_loads_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "amrpipe", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "Usage: amrpipe" in done.stdout
    assert "typer" in loaded
    assert not loaded & {"torch", "numpy", "snakemake"}
