"""Where the Snakefile, its rules and the default config are."""

from pathlib import Path


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it beside the package."""
    package = Path(__file__).resolve().parents[1]
    return package / "workflow" if (package / "workflow").is_dir() else package.parent
